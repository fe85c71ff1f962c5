//! What the solver knows of a game.
