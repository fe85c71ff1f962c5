//! Turns results into what people read: CSV files, tables and drawings. Nothing here prints.

pub mod checkup;
pub mod comparison;
mod derive;
pub mod game;
pub mod noise;
pub mod page;
pub mod privacy;
mod rows;
pub mod solution;
pub mod style;
pub mod summary;
mod tables;

pub use derive::{Block, Summary, TABLES, derive};
pub use rows::{Csv, game_csv};
