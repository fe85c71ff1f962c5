mod pace;
mod rules;
mod running_game;
mod untrusted;
