//! The layout of a class folder, and who may write to it.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use umatobi_system::text::quoted;
use umatobi_system::{BotError, Context, Error, Fault, Result, bail, files};

use crate::roster::{Roster, Student};
use crate::{Rubric, groups};

pub(crate) const TOURNAMENT: &str = "class.toml";
pub(crate) const ADJUSTMENTS: &str = "adjustments.csv";
pub const RUBRIC: &str = "rubric.toml";
/// The tournament's results, where grades depend on them.
pub(crate) const RESULTS: &str = "results";
/// The folder of the files that only umatobi reads: the roster, and the games behind the grades.
const PRIVATE: &str = ".umatobi";

/// All that importing and grading may replace.
pub(crate) const WRITTEN: [&str; 11] = [
    "bots",
    "unusable",
    "replaced",
    "feedback",
    "submissions.csv",
    "grades.csv",
    "similar.csv",
    "canvas.csv",
    "feedback.zip",
    "gradebook-filled.csv",
    "gradebook-filled.xls",
];

pub(crate) const UPLOADS: &str = "uploads";
/// The ladder's results, and the students' and the staff's links to it.
pub const LADDER: &str = "ladder";
pub const LINKS: [&str; 2] = ["links.csv", "staff-links.csv"];
/// All that serving a class adds to its folder.
pub(crate) const SERVED: [&str; 4] = [UPLOADS, LADDER, LINKS[0], LINKS[1]];

/// An open class folder with its roster. It is locked against other commands until this is dropped.
pub struct Class {
    pub(crate) path: PathBuf,
    pub(crate) roster: Roster,
    /// Where edited files have been moved, until the teacher is told.
    pub(crate) kept: Mutex<Vec<String>>,
    _lock: File,
}

impl Class {
    pub fn open(path: &Path) -> Result<Class> {
        Class::open_with(path, File::try_lock)
    }

    /// Opens it for one of several shards, which may work side by side as they write only games.
    pub(crate) fn open_shared(path: &Path) -> Result<Class> {
        Class::open_with(path, File::try_lock_shared)
    }

    fn open_with(path: &Path, try_lock: TryLock) -> Result<Class> {
        if !roster_file(path).is_file() {
            bail!("{} holds no class; name a folder that `umatobi class import` wrote", path.display());
        }
        let lock = lock(path, try_lock)?;
        let roster = Roster::read(&roster_file(path))?;
        Ok(Class { roster, path: path.to_owned(), kept: Mutex::default(), _lock: lock })
    }

    /// Opens a class, or starts one in a folder that is empty, or that the teacher has prepared with a rubric.
    pub(crate) fn open_or_create(path: &Path, empty: Roster) -> Result<Class> {
        if roster_file(path).is_file() {
            return Class::open(path);
        }
        let names = files::readable_names(path);
        // The rubric's games and bots may lie beside it, but nothing may have a name that a class writes to.
        let is_prepared = path.join(RUBRIC).is_file();
        let is_foreign = |name: &String| {
            if is_prepared {
                WRITTEN.contains(&&**name)
            } else {
                !name.starts_with('.') && ![TOURNAMENT, groups::FILE].contains(&&**name)
            }
        };
        let foreign = names.filter(is_foreign).min();
        let problem = match foreign {
            Some(name) => format!("holds {}, and no class", quoted(&name)),
            None if path.exists() && !path.is_dir() => "is not a folder".to_owned(),
            None => {
                files::make_folder(&path.join(PRIVATE))?;
                let class = Class {
                    _lock: lock(path, File::try_lock)?,
                    roster: empty,
                    path: path.to_owned(),
                    kept: Mutex::default(),
                };
                class.hide(
                    &[&[PRIVATE, RUBRIC, TOURNAMENT, RESULTS, ADJUSTMENTS, groups::FILE][..], &WRITTEN]
                        .concat(),
                )?;
                return class.save_roster().map(|()| class);
            }
        };
        Err(Error::input(format!("{} {problem}; choose another folder", path.display())))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn rubric(&self) -> Result<Rubric> {
        Rubric::read(&self.file(RUBRIC), None)
    }

    pub(crate) fn bot_folder(&self, student: &Student) -> PathBuf {
        self.file(&student.bot_path())
    }

    /// Says why the student has no bot, or gives `None` if their folder is in `bots/`, whoever put it
    /// there.
    pub(crate) fn lack(&self, student: &Student) -> Option<BotError> {
        let gone = || {
            BotError::new(Fault::NoBot, format!("{} is gone; import again to restore it", student.bot_path()))
        };
        (!self.bot_folder(student).is_dir()).then(|| student.unusable.clone().unwrap_or_else(gone))
    }

    pub fn private(&self, name: &str) -> PathBuf {
        self.path.join(PRIVATE).join(name)
    }

    pub(crate) fn save_roster(&self) -> Result<()> {
        let path = roster_file(&self.path);
        files::replace(&path, &serde_json::to_vec_pretty(&self.roster).or_cannot_write(&path)?)
    }

    /// Keeps the class from the machine's other users, and these files out of git.
    pub(crate) fn hide(&self, names: &[&str]) -> Result<()> {
        // Some file systems have no permissions to set.
        let _ = files::give_to_owner(&self.path);
        let mut lines = String::from("\n# These hold secrets, or the students' names, work and grades.\n");
        lines.extend(names.iter().map(|name| format!("/{name}\n")));
        let path = self.file(".gitignore");
        let file = File::options().create(true).append(true).open(&path);
        file.and_then(|mut file| file.write_all(lines.as_bytes())).or_cannot_write(&path)
    }
}

fn roster_file(class: &Path) -> PathBuf {
    class.join(PRIVATE).join("roster.json")
}

type TryLock = fn(&File) -> Result<(), TryLockError>;

fn lock(class: &Path, try_lock: TryLock) -> Result<File> {
    let path = class.join(PRIVATE).join("lock");
    let lock = File::options().create(true).read(true).append(true).open(&path).or_cannot_write(&path)?;
    match try_lock(&lock) {
        Err(TryLockError::WouldBlock) => {
            Err(Error::input(format!("another umatobi is working in {}; wait for it", class.display())))
        }
        _ => Ok(lock),
    }
}
