//! How often noisy-optimal loses: in words, as CSV, and as a chart.

mod chart;
mod summary;
mod tables;

pub use chart::{SVG_START, chart};
pub use summary::summary;
pub use tables::{CSV_START, LOSSES_START, csv, losses_csv};
