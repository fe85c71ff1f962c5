//! How course systems name the entries of a bulk download.

mod blackboard;
mod brightspace;
mod canvas;
mod gradescope;
mod moodle;

use serde::{Deserialize, Serialize};

pub(super) use self::canvas::restore_names;
pub(super) use self::gradescope::METADATA;
pub use self::moodle::ESCAPED_AMPERSAND;

/// The course system that a download came from, which decides how its names are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
    /// One file or folder for each student, named as the teacher likes.
    Plain,
}

/// Someone who gets a grade.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Person {
    pub id: String,
    pub name: String,
}

impl Person {
    /// The name with the id, which tells apart two people of one name.
    pub fn full_name(&self) -> String {
        let Person { id, name } = self;
        if id == name { name.clone() } else { format!("{name} ({id})") }
    }
}

/// What a download tells about the student or the group behind a submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submitter {
    /// The id in the course system, or else the entry's name.
    pub id: String,
    pub name: String,
    pub late: bool,
    /// What the course system wants before the name of a feedback file.
    pub feedback_prefix: Option<String>,
    /// What opens under the name of the student's own file, which Canvas gives to the feedback.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback_form: Option<FeedbackForm>,
    /// A group's members, where the download names them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Person>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FeedbackForm {
    Page,
    /// The page, in a zip.
    Zip,
    Text,
}

impl Submitter {
    pub fn new(id: &str, name: &str) -> Submitter {
        Submitter { id: id.to_owned(), name: name.to_owned(), ..Submitter::default() }
    }
}

/// A file or folder at the top of a download.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Top<'a> {
    pub name: &'a str,
    pub is_folder: bool,
}

/// What such an entry is.
pub(super) enum Reading {
    /// A part of a submission, with its name there. That is empty for a folder that holds the submission.
    Part { owner: Submitter, attempt: Attempt, name: String },
    /// One of the course system's own files.
    Paperwork,
    /// It does not follow the system's pattern.
    Stray,
}

/// The time of an attempt, from its year down, where a system keeps several.
pub(super) type Attempt = Option<[u32; 6]>;

impl Layout {
    /// Picks the layout that fits at least half of the names at the top of a download.
    pub(super) fn of(tops: &[Top]) -> Layout {
        if tops.iter().any(|top| top.name == METADATA) {
            return Layout::Gradescope;
        }
        let fits = |layout: &Layout| {
            2 * tops.iter().filter(|top| layout.fits(top.name)).count() >= tops.len().max(1)
        };
        [Layout::Moodle, Layout::Blackboard, Layout::Brightspace, Layout::Canvas]
            .into_iter()
            .find(fits)
            .unwrap_or(Layout::Plain)
    }

    pub(super) fn fits(self, name: &str) -> bool {
        match self {
            Layout::Canvas => canvas::fits(name),
            Layout::Moodle => matches!(moodle::read(Top { name, is_folder: false }), Reading::Part { .. }),
            Layout::Blackboard => blackboard::fits(name),
            Layout::Brightspace => brightspace::fits(name),
            Layout::Gradescope | Layout::Plain => false,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Layout::Canvas => "a Canvas download",
            Layout::Moodle => "a Moodle download",
            Layout::Blackboard => "a Blackboard download",
            Layout::Brightspace => "a Brightspace download",
            Layout::Gradescope => "a Gradescope export",
            Layout::Plain => "one entry per student",
        }
    }

    /// Says what each entry is. `text` reads a file at the top. The error completes a sentence that starts
    /// with the download's name.
    pub(super) fn read(
        self,
        tops: &[Top],
        text: &mut dyn FnMut(&str) -> Option<String>,
    ) -> Result<Vec<Reading>, String> {
        match self {
            Layout::Canvas => canvas::read(tops),
            Layout::Moodle => Ok(tops.iter().copied().map(moodle::read).collect()),
            Layout::Blackboard => Ok(blackboard::read(tops, text)),
            Layout::Brightspace => brightspace::read(tops),
            Layout::Gradescope => gradescope::read(tops, &text(METADATA).unwrap_or_default()),
            Layout::Plain => Ok(tops.iter().map(|_| Reading::Stray).collect()),
        }
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
