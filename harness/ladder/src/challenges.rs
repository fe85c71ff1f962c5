//! A team's unrated games, each in a file of its own.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use umatobi_game::Records;
use umatobi_system::{Context, Error, Result, files};

#[derive(Serialize, Deserialize)]
pub struct Challenge {
    #[serde(skip)]
    pub number: u32,
    pub at: Timestamp,
    pub opponent: String,
    pub label: String,
    /// The game's number, in which the team's bot is the first of the pair.
    pub game_number: u32,
    /// It is `None` until it has been played, and empty if one of the bots had left the ladder by then.
    pub game: Option<Records>,
    /// What the team's own bot printed.
    pub output: String,
}

pub struct Challenges(pub PathBuf);

impl Challenges {
    fn file(&self, number: u32) -> PathBuf {
        self.0.join(format!("{number}.json"))
    }

    /// They are numbered from 1, without gaps.
    pub fn count(&self) -> u32 {
        (1..).take_while(|&number| self.file(number).exists()).count() as u32
    }

    /// So many of the latest, from the last one back.
    pub fn latest(&self, most: usize) -> Result<Vec<Challenge>> {
        (1..=self.count()).rev().take(most).map(|number| self.get(number)).collect()
    }

    pub fn get(&self, number: u32) -> Result<Challenge> {
        let path = self.file(number);
        let damaged = |_| Error::input(format!("{} is damaged; restore it from a backup", path.display()));
        let challenge =
            serde_json::from_slice(&std::fs::read(&path).or_cannot_read(&path)?).map_err(damaged)?;
        Ok(Challenge { number, ..challenge })
    }

    pub fn save(&self, challenge: &Challenge) -> Result<()> {
        files::make_folder(&self.0)?;
        files::replace_durably(
            &self.file(challenge.number),
            &serde_json::to_vec(challenge).or_cannot_write(&self.0)?,
        )
    }
}
