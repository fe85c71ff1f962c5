//! Turns results into what people read: CSV files, tables and drawings. Nothing here prints.

mod derive;
pub mod game;
mod rows;
pub mod style;
pub mod summary;
mod tables;

pub use derive::{Block, Summary, TABLES, derive};
pub use rows::{Csv, game_csv};
