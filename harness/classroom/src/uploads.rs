//! What a team has uploaded, and which of that is graded.
//!
//! | In `uploads/TEAM/NUMBER/` | Holds |
//! | --- | --- |
//! | `files/` | The files as they were sent |
//! | `upload.json` | An [`Upload`] |
//! | `check.txt`, `grade-HASH.txt` | What the team is told of it |

use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use umatobi_system::{Context, Error, Result, files};

use crate::enrolment::Team;
use crate::folder::UPLOADS;
use crate::term::Deadline;

const RECORD: &str = "upload.json";
const FILES: &str = "files";

#[derive(Clone, Serialize, Deserialize)]
pub struct Upload {
    #[serde(skip)]
    pub number: u32,
    pub at: Timestamp,
    /// The name of the member who sent it.
    pub by: String,
    /// It is `None` until it has been checked.
    pub passed: Option<bool>,
    /// Whether the team has agreed that it replaces an earlier one, although it is late.
    pub is_confirmed: bool,
}

impl Upload {
    pub fn is_late(&self, deadline: Option<Deadline>) -> bool {
        deadline.is_some_and(|deadline| deadline.is_missed_at(self.at))
    }
}

/// One team's folder.
pub struct Uploads(pub PathBuf);

impl Uploads {
    pub fn of(class: &Path, team: &Team) -> Uploads {
        Uploads(class.join(UPLOADS).join(&team.slug))
    }

    pub fn folder(&self, number: u32) -> PathBuf {
        self.0.join(number.to_string())
    }

    pub fn files(&self, number: u32) -> PathBuf {
        self.folder(number).join(FILES)
    }

    /// From the first to the latest.
    pub fn list(&self) -> Result<Vec<Upload>> {
        let names =
            if self.0.exists() { files::sorted_names(&self.0).or_cannot_read(&self.0)? } else { Vec::new() };
        let mut numbers: Vec<u32> = names.iter().filter_map(|name| name.to_str()?.parse().ok()).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| self.get(number)).collect()
    }

    pub fn get(&self, number: u32) -> Result<Upload> {
        let path = self.folder(number).join(RECORD);
        let damaged = |_| Error::input(format!("{} is damaged; restore it from a backup", path.display()));
        let upload = serde_json::from_slice(&fs::read(&path).or_cannot_read(&path)?).map_err(damaged)?;
        Ok(Upload { number, ..upload })
    }

    pub fn save(&self, upload: &Upload) -> Result<()> {
        write_record(&self.folder(upload.number), upload)
    }

    /// Starts an upload. A team sends one at a time, so whatever an unfinished one left is cleared.
    pub fn draft(&self) -> Result<Draft> {
        let draft = Draft(self.0.join(".draft"));
        let _ = fs::remove_dir_all(&draft.0);
        files::make_folder(&draft.files()).map(|()| draft)
    }

    /// The upload appears in one step, and all of it is on the disk when this returns.
    pub fn accept(&self, draft: Draft, at: Timestamp, by: &str) -> Result<Upload> {
        let number = self.list()?.last().map_or(1, |last| last.number + 1);
        let upload = Upload { number, at, by: by.to_owned(), passed: None, is_confirmed: false };
        for name in files::sorted_names(&draft.files()).or_cannot_read(&draft.0)? {
            files::sync(&draft.files().join(name))?;
        }
        files::sync(&draft.files())?;
        write_record(&draft.0, &upload)?;
        fs::rename(&draft.0, self.folder(number)).or_cannot_write(&self.0)?;
        self.0.ancestors().take(3).filter(|folder| folder.exists()).try_for_each(files::sync)?;
        Ok(upload)
    }
}

fn write_record(folder: &Path, upload: &Upload) -> Result<()> {
    files::replace_durably(&folder.join(RECORD), &serde_json::to_vec_pretty(upload).or_cannot_write(folder)?)
}

/// An upload that is still arriving. It is removed when this is dropped.
pub struct Draft(PathBuf);

impl Draft {
    pub fn files(&self) -> PathBuf {
        self.0.join(FILES)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// What a team's uploads come to.
#[derive(Clone, Default)]
pub struct Handin {
    pub count: usize,
    pub latest: Option<Upload>,
    /// The last that passed, unless that is late and would replace another without the team's word.
    pub playing: Option<Upload>,
    /// If none has passed, it is the last that was in time, as even a bot that fails its check may earn points.
    pub graded: Option<Upload>,
    /// A later one that passed, and awaits the team's word.
    pub unconfirmed: Option<Upload>,
    /// Whether a later one has yet to be checked.
    pub is_unsettled: bool,
}

impl Handin {
    pub fn of(uploads: &[Upload], deadline: Option<Deadline>) -> Handin {
        let mut handin =
            Handin { count: uploads.len(), latest: uploads.last().cloned(), ..Handin::default() };
        let in_time = uploads.iter().rfind(|upload| !upload.is_late(deadline));
        for upload in uploads {
            let replaces = in_time.is_some() || handin.playing.is_some();
            let needs_word = replaces && upload.is_late(deadline) && !upload.is_confirmed;
            match upload.passed {
                Some(true) if needs_word => handin.unconfirmed = Some(upload.clone()),
                Some(true) => {
                    (handin.playing, handin.unconfirmed, handin.is_unsettled) =
                        (Some(upload.clone()), None, false);
                }
                Some(false) => {}
                None => handin.is_unsettled |= !needs_word,
            }
        }
        handin.graded = handin.playing.as_ref().or(in_time).or(uploads.last()).cloned();
        handin
    }
}
