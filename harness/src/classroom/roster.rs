//! What a class folder remembers of its students from one import to the next.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::intake::{Identity, Layout, Unusable};
use crate::error::{Context, Error, Result};
use crate::games::Seed;

#[derive(Serialize, Deserialize)]
pub(super) struct Roster {
    pub layout: Layout,
    /// What aliases are drawn from, if the class has them. It keeps them from being worked out.
    pub alias_seed: Option<Seed>,
    /// By name, and then by id.
    pub students: Vec<Student>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Student {
    #[serde(flatten)]
    pub identity: Identity,
    /// The name of the student's files and folders.
    pub slug: String,
    /// The bot's name in the tournament.
    pub bot: String,
    /// Whether the tournament file ever had its line. One that the teacher removed stays away.
    pub listed: bool,
    /// Of what the latest submission came to. The teacher may have edited that since.
    pub hash: String,
    pub language: String,
    pub unusable: Option<Unusable>,
    /// What was left out of the submission.
    pub notes: Vec<String>,
}

impl Student {
    /// From the class folder.
    pub fn bot_path(&self) -> String {
        format!("bots/{}", self.slug)
    }

    /// Tells namesakes apart.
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
        roster.filter(|roster| roster.students.iter().all(|student| is_slug(&student.slug))).ok_or_else(
            || {
                Error::input(format!(
                    "{} is damaged; import the download into a new folder, and copy rubric.toml there",
                    path.display()
                ))
            },
        )
    }
}
