//! What a class folder remembers of its students from one import to the next.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::intake::{Identity, Layout};
use crate::error::{BotError, Context, Error, Result};
use crate::games::Seed;

/// The list of students, as it is stored in `roster.json`.
#[derive(Serialize, Deserialize)]
pub(super) struct Roster {
    pub layout: Layout,
    /// The secret from which aliases are drawn, so that nobody can work out whose is whose. It is `None` if
    /// bots play under real names.
    pub alias_seed: Option<Seed>,
    /// They are sorted by name, and then by id.
    pub students: Vec<Student>,
}

/// One student, and the outcome of their latest submission.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Student {
    #[serde(flatten)]
    pub identity: Identity,
    /// The name of the student's files and folders.
    pub slug: String,
    /// The bot's name in the tournament.
    pub bot: String,
    /// Whether the bot was ever added to the tournament file. If the teacher removes it, it is not added
    /// again.
    pub listed: bool,
    /// The hash of the latest submission as it was imported. The teacher may have edited the files since.
    pub hash: String,
    pub language: String,
    /// Why the latest submission gave no bot.
    pub unusable: Option<BotError>,
    /// What was left out of the submission.
    pub notes: Vec<String>,
}

impl Student {
    /// The bot's folder, relative to the class folder.
    pub fn bot_path(&self) -> String {
        format!("bots/{}", self.slug)
    }

    /// The name with the id, which tells apart two students of one name.
    pub fn full_name(&self) -> String {
        let Identity { id, name, .. } = &self.identity;
        if id == name { name.clone() } else { format!("{name} ({id})") }
    }
}

impl Roster {
    pub fn read(path: &Path) -> Result<Roster> {
        let roster = serde_json::from_slice::<Roster>(&std::fs::read(path).or_cannot_read(path)?).ok();
        let is_slug = |slug: &str| {
            !slug.is_empty() && slug.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        };
        let remedy = "import the download into a new folder, and copy rubric.toml there";
        let roster = roster.filter(|roster| roster.students.iter().all(|student| is_slug(&student.slug)));
        roster.ok_or_else(|| Error::input(format!("{} is damaged; {remedy}", path.display())))
    }
}
