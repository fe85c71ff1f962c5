//! Turns results into what people read: CSV files, tables and drawings. Nothing here prints.

pub mod board;
pub mod check;
pub mod commands;
pub mod comparison;
mod csv;
mod derive;
pub mod game;
pub mod noise;
pub mod page;
pub mod privacy;
mod rows;
pub mod solution;
pub mod standings;
pub mod style;
mod summary;
mod tables;

pub use csv::{BYTE_ORDER_MARK, Csv};
pub use derive::{TABLES, derive};
pub use summary::{Block, Summary};
