//! A team's rating over time.

use std::io::Write;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use umatobi_system::{Context, Result, files};

const LONGEST_GAP: SignedDuration = SignedDuration::from_hours(6);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub at: Timestamp,
    pub upload: u32,
    pub games: u64,
    /// The rating or the mean payoff, and the ends of its interval.
    pub figures: [f64; 3],
}

impl Point {
    pub fn is_news_after(&self, last: &Point) -> bool {
        self.upload != last.upload
            || self.games >= 2 * last.games
            || self.figures != last.figures && self.at.duration_since(last.at) > LONGEST_GAP
    }
}

/// A file with a line of JSON for each point.
pub struct History(pub PathBuf);

impl History {
    /// A line that was cut short is passed over.
    pub fn points(&self) -> Vec<Point> {
        let text = std::fs::read_to_string(&self.0).unwrap_or_default();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn add(&self, point: &Point) -> Result<()> {
        let line = format!("\n{}", serde_json::to_string(point).or_cannot_write(&self.0)?);
        files::open_to_append(&self.0)
            .and_then(|mut file| file.write_all(line.as_bytes()))
            .or_cannot_write(&self.0)
    }
}
