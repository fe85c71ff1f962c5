//! The layout of a results folder, and who may write to it.

use std::fs;
use std::fs::{File, TryLockError};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use umatobi_build::{BuiltBot, Program, restore_copy, store_copy};
use umatobi_system::files::AtomicFile;
use umatobi_system::text::decode;
use umatobi_system::{Context, Error, Host, Result, bail, files};

use super::manifest::{BotCopy, Manifest};

const MANIFEST: &str = "tournament.json";
const JOURNAL: &str = "journal";
const BOTS: &str = "bots";
const GAMES: &str = "games";
pub(super) const LOGS: &str = "logs";
/// The part of an anonymous tournament's results that is safe to publish whole.
pub const PUBLIC: &str = "public";
/// The lock is the first file that a run makes, so it also marks a folder as ours.
const RUN_LOCK: &str = "umatobi.lock";
const REPORT_LOCK: &str = "report.lock";
const PARTIAL: &str = "PARTIAL.txt";
const LARGEST_MANIFEST: u64 = 256 << 20;

pub(super) fn read_manifest(path: &Path) -> Result<Manifest> {
    let parsed = match files::read_at_most(path, LARGEST_MANIFEST).or_cannot_read(path)? {
        Some(bytes) => decode(&bytes, None)
            .map_err(|cause| cause.to_string())
            .and_then(|text| Manifest::parse(text.as_bytes())),
        None => Err("is past the limit of 256 MiB".to_owned()),
    };
    parsed.map_err(|fault| Error::input(format!("{} {fault}", path.display())))
}

/// A results folder, opened for reading.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Opens a folder that holds results already.
    pub fn open(path: &Path) -> Result<Folder> {
        let folder = Folder(path.to_owned());
        if !folder.has_manifest() {
            let fault = if path.exists() { "holds no tournament.json" } else { "does not exist" };
            bail!("{} {fault}; name a folder that `umatobi run` wrote", path.display());
        }
        folder.refuse_links()?;
        Ok(folder)
    }

    /// Takes the folder that a file is in for a results folder, whatever it holds.
    pub(super) fn around(file: &Path) -> Result<Folder> {
        let folder = Folder(Path::new(".").join(file.parent().unwrap_or(file)));
        folder.refuse_links().map(|()| folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn has_manifest(&self) -> bool {
        self.0.join(MANIFEST).is_file()
    }

    pub fn manifest(&self) -> Result<Manifest> {
        read_manifest(&self.0.join(MANIFEST))
    }

    /// In a folder from someone else, a link could lead our reads and writes anywhere.
    fn refuse_links(&self) -> Result<()> {
        match [JOURNAL, BOTS, GAMES, LOGS, PUBLIC, MANIFEST]
            .map(|name| self.0.join(name))
            .iter()
            .find(|path| path.is_symlink())
        {
            Some(link) => {
                Err(Error::input(format!("{} is a link; put what it leads to in its place", link.display())))
            }
            None => Ok(()),
        }
    }

    pub fn journal(&self) -> PathBuf {
        self.0.join(JOURNAL)
    }

    /// Copies a bot out to scratch space. Returns `None` if its copy is gone or has been changed.
    pub fn restore(&self, copy: &BotCopy, options: &str, host: &Host) -> Result<Option<BuiltBot>> {
        let folder = match &copy.folder {
            Some(name) => restore_copy(&self.0.join(BOTS), name, &copy.program, host)?,
            None => Some(host.folder()?.keep()),
        };
        Ok(folder.map(|folder| BuiltBot {
            program: copy.program.clone(),
            options: options.to_owned(),
            folder,
        }))
    }

    /// The folder in which games keep their files.
    pub fn game_copies(&self) -> PathBuf {
        self.0.join(GAMES)
    }

    /// Keeps other commands from deriving files here for as long as the result lives.
    pub fn lock_reports(&self) -> Result<File> {
        let lock = self.lock_file(REPORT_LOCK)?;
        // Some network file systems have no locks. Playing without is better than not at all.
        let _ = lock.lock();
        Ok(lock)
    }

    fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.0.join(JOURNAL).join(name);
        files::make_folder(&self.0.join(JOURNAL))?;
        files::open_to_append(&path).or_cannot_write(&path)
    }

    /// Leaves a note that the derived files are not the whole tournament, or removes it.
    pub fn mark_partial(&self, note: Option<&str>) -> Result<()> {
        let path = self.0.join(PARTIAL);
        match note {
            Some(note) => files::replace(&path, format!("{note}\n").as_bytes()),
            None if path.exists() => fs::remove_file(&path).or_cannot_write(&path),
            None => Ok(()),
        }
    }
}

/// A folder that this process alone may add games to. If it never gets a tournament, dropping
/// this removes all that was made for it.
pub struct LockedFolder {
    folder: Folder,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
    /// The manifest that the folder held when it was locked.
    pub earlier: Option<Manifest>,
    _lock: File,
}

impl LockedFolder {
    pub fn new(path: &Path) -> Result<LockedFolder> {
        let folder = Folder(path.to_owned());
        let refuse = |fault: String| {
            Err(Error::input(format!("{} {fault}; choose another folder with --out", path.display())))
        };
        if path.exists() && !path.is_dir() {
            return refuse("is not a folder".into());
        }
        folder.refuse_links()?;
        let read_manifest = || {
            let manifest = folder.has_manifest().then(|| folder.manifest()).transpose();
            manifest.map_err(|error| Error::input(format!("{error}; nothing was changed")))
        };
        if read_manifest()?.is_none()
            && let Some(name) = foreign_file(path)
        {
            return refuse(format!(
                "holds {}, and no results of umatobi's",
                umatobi_system::text::quoted(&name)
            ));
        }
        let made = path
            .ancestors()
            .take_while(|above| !above.as_os_str().is_empty() && !above.exists())
            .map(Path::to_owned)
            .collect();
        let lock = folder.lock_file(RUN_LOCK)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!(
                "another umatobi is running in {}; wait for it, or choose another folder with --out",
                path.display()
            );
        }
        // Another run may have changed the manifest before we had the lock.
        let earlier = read_manifest()?;
        Ok(LockedFolder { folder, made, earlier, _lock: lock })
    }

    pub fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        let mut draft = AtomicFile::create(&self.0.join(MANIFEST))?;
        draft.write(&serde_json::to_vec_pretty(manifest).or_cannot("describe the tournament")?)?;
        draft.write(b"\n")?;
        draft.sync()?;
        draft.publish()
    }

    /// Keeps a copy of a bot as it plays.
    pub fn store(&self, bot: &BuiltBot) -> Result<BotCopy> {
        if matches!(bot.program, Program::Builtin { .. }) {
            return Ok(BotCopy { program: bot.program.clone(), folder: None });
        }
        let name = store_copy(&bot.folder, &bot.program, &self.0.join(BOTS))?;
        Ok(BotCopy { program: bot.program.clone(), folder: Some(name) })
    }
}

/// Finds a file that shows a folder without a manifest to be someone else's, and not one in which
/// our own first run was interrupted.
fn foreign_file(path: &Path) -> Option<String> {
    let (started, draft) = (path.join(JOURNAL).join(RUN_LOCK).exists(), format!(".{MANIFEST}.part"));
    let ours = |name: &str| match name {
        JOURNAL => {
            files::readable_names(&path.join(JOURNAL)).all(|name| name == RUN_LOCK)
                && path.join(JOURNAL).is_dir()
        }
        _ => name == ".DS_Store" || started && [BOTS, GAMES, LOGS, &draft].contains(&name),
    };
    files::readable_names(path).filter(|name| !ours(name)).min()
}

impl Deref for LockedFolder {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

impl Drop for LockedFolder {
    fn drop(&mut self) {
        if !self.has_manifest() && foreign_file(self.path()).is_none() {
            for ours in [BOTS, GAMES, LOGS, JOURNAL] {
                let _ = fs::remove_dir_all(self.0.join(ours));
            }
            let _ = self.made.iter().try_for_each(fs::remove_dir);
        }
    }
}
