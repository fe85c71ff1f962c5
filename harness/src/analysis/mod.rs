//! Reads finished games, and never runs a bot.
