mod game;
mod pace;
mod untrusted;
