mod pace;
mod referee;
mod untrusted;
