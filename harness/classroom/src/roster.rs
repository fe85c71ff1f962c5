//! What a class folder remembers of its students from one import to the next.

use std::path::Path;

use serde::{Deserialize, Serialize};
use umatobi_game::Seed;
use umatobi_system::text::{folded, listed, quoted, unknown};
use umatobi_system::{BotError, Context, Error, Result};

use crate::intake::{Layout, Person, Submitter};

/// The list of students, as it is stored in `roster.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Roster {
    pub layout: Layout,
    /// The secret from which aliases are drawn, so that nobody can work out whose is whose. It is `None` if
    /// bots play under real names.
    pub alias_seed: Option<Seed>,
    /// They are sorted by name, and then by id.
    pub students: Vec<Student>,
}

/// One student or group, and the outcome of their latest submission.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Student {
    #[serde(flatten)]
    pub identity: Submitter,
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
    /// The group's members, as the latest Moodle worksheet showed them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub worksheet_members: Vec<Person>,
    /// The number of the ladder's upload that the submission is, and whether a later one is still to be checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<u32>,
    #[serde(skip)]
    pub is_unsettled: bool,
    /// Those that `groups.csv` lists, which is read anew each time.
    #[serde(skip)]
    pub listed_members: Vec<Person>,
}

impl Student {
    /// The bot's folder, relative to the class folder.
    pub fn bot_path(&self) -> String {
        format!("bots/{}", self.slug)
    }

    fn person(&self) -> Person {
        Person { id: self.identity.id.clone(), name: self.identity.name.clone() }
    }

    pub fn full_name(&self) -> String {
        self.person().full_name()
    }

    fn members(&self) -> Option<&Vec<Person>> {
        [&self.listed_members, &self.worksheet_members, &self.identity.members]
            .into_iter()
            .find(|members| !members.is_empty())
    }

    pub fn is_group(&self) -> bool {
        self.members().is_some()
    }

    /// Everyone who gets this submission's grade.
    pub fn people(&self) -> Vec<Person> {
        self.members().cloned().unwrap_or_else(|| vec![self.person()])
    }
}

impl Roster {
    pub fn people(&self) -> impl Iterator<Item = (&Student, Person)> {
        self.students
            .iter()
            .flat_map(|student| student.people().into_iter().map(move |person| (student, person)))
    }

    /// Whether the ids are those of Canvas's anonymous marking, which are nobody's in the gradebook.
    pub fn is_anonymous(&self) -> bool {
        self.layout == Layout::Canvas && self.students.iter().any(|student| student.identity.name == "anon")
    }

    /// Every submission, and every member of a group, with the id and the name that they go by.
    fn entries(&self) -> impl Iterator<Item = (&Student, Option<Person>, Person)> {
        let submissions = self.students.iter().map(|student| (student, None, student.person()));
        let members = self.people().filter(|(student, _)| student.is_group());
        submissions.chain(members.map(|(student, member)| (student, Some(member.clone()), member)))
    }

    /// Finds the one submission, or member of a group, with this id and this name. Either may be empty. The error
    /// says whom they fit instead.
    pub fn find(&self, id: &str, name: &str) -> Result<(&Student, Option<Person>), String> {
        // A spreadsheet drops an id's leading zeros, and our own files put a mark before a formula.
        let plain = |text: &str| folded(text.trim_start_matches(['\'', '#', '0']));
        let fits = |typed: &str, known: &str| typed.is_empty() || plain(typed) == plain(known);
        let found = self.entries().filter(|(.., known)| fits(id, &known.id) && fits(name, &known.name));
        let mut found: Vec<_> = found.filter(|_| !id.is_empty() || !name.is_empty()).collect();
        // A group of one may go by its member's id and name.
        found.dedup_by(|member, group| member.0.slug == group.0.slug && member.0.people().len() == 1);
        let typed = quoted(format!("{id} {name}").trim());
        match &found[..] {
            [(student, member, _)] => Ok((student, member.clone())),
            [] => Err(format!("nobody in this class: {typed}; copy the id and the name from grades.csv")),
            several => Err(format!(
                "{}: {typed}; give both the id and the name",
                listed(several.iter().map(|(.., known)| known.full_name()))
            )),
        }
    }

    /// Finds a submission by an id or a name, or by both as `name (id)`.
    pub fn find_typed(&self, typed: &str) -> Result<&Student, String> {
        let names = |known: &Person| [known.id.clone(), known.name.clone(), known.full_name()];
        let fits = |known: &Person| names(known).iter().any(|name| folded(name) == folded(typed.trim()));
        let found: Vec<_> = self.entries().filter(|(.., known)| fits(known)).collect();
        match &found[..] {
            [] => {
                let known: Vec<String> = self.entries().map(|(.., known)| known.name).collect();
                Err(unknown("student", typed, known.iter().map(String::as_str)))
            }
            [(student, ..), rest @ ..] if rest.iter().all(|(other, ..)| other.slug == student.slug) => {
                Ok(student)
            }
            several => Err(format!(
                "{} fits several; give one of {}",
                quoted(typed),
                listed(several.iter().map(|(.., known)| known.full_name()))
            )),
        }
    }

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
