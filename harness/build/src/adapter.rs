//! A course's adapter makes a bot of a submission that has the course's own interface. Its files are laid over
//! the submission's, and its main file is the bot's.

use std::path::{Path, PathBuf};

use umatobi_system::files::{self, split_path};
use umatobi_system::text::{listed, quoted};
use umatobi_system::{BotError, Context, Course, Digest, Error, Fault, Host, Result};

use crate::find::kit::{ASSIGNMENT, OPPONENTS};
use crate::find::{Found, Sources, find};
use crate::stage::stage_found;
use crate::{Language, SourceCopy, copy_file, copy_folder, list_files};

/// The file in a wrapped bot's copy that names the adapter's files, one to a line.
const LIST: &str = "umatobi-adapter.txt";

pub struct Adapter {
    folder: PathBuf,
    /// The paths of its files from that folder.
    pub files: Vec<String>,
    main: Found,
    submission: Option<String>,
}

impl Adapter {
    pub fn of(course: &Course) -> Result<Option<Adapter>> {
        let Some(path) = &course.adapter else { return Ok(None) };
        let (folder, files) = if path.is_dir() {
            (path.as_path(), list_files(path))
        } else {
            (
                path.parent().unwrap_or(path),
                vec![path.file_name().unwrap_or_default().to_string_lossy().into_owned()],
            )
        };
        let main = find(&Sources::read(folder, files.iter().cloned())).map_err(|error| {
            Error::input(format!("the adapter {} must be a bot, but {error}", path.display()))
        })?;
        if let Some(file) = course.submission.as_ref().filter(|file| files.contains(file)) {
            return Err(Error::input(format!(
                "the adapter has a file {}, which would replace every student's; rename it",
                quoted(file)
            )));
        }
        Ok(Some(Adapter { folder: folder.to_owned(), files, main, submission: course.submission.clone() }))
    }

    /// Finds the student's work among some files. Gives `None` for files that the adapter is not for.
    pub fn find(&self, sources: &Sources) -> Result<Option<Found>, BotError> {
        let has_bot = || find(sources).is_ok_and(|bot| bot.is_likely);
        let found = |path: &str, file: &str| Found {
            root: path[..path.len() - file.len()].to_owned(),
            folder: path[..path.len() - file.len()].to_owned(),
            file: file.to_owned(),
            rivals: Vec::new(),
            is_likely: true,
            notes: Vec::new(),
        };
        let Some(file) = &self.submission else {
            let code = sources.paths().find(|path| Language::of(path) == self.main.language());
            return Ok(code.filter(|_| !has_bot()).map(|path| found(path, path)));
        };
        let is_shared = |path: &str| {
            path.split_once(&format!("{OPPONENTS}/"))
                .is_some_and(|(kit, _)| sources.has(&format!("{kit}{ASSIGNMENT}")))
        };
        let mut paths: Vec<&str> =
            sources.paths().filter(|path| ends_in(path, file) && !is_shared(path)).collect();
        paths.sort_by_key(|path| depth(path));
        let Some(first) = paths.first() else {
            // The folders round the file may be missing or have other names, as when only their content was zipped.
            let mut endings = file.match_indices('/').map(|(slash, _)| &file[slash + 1..]);
            let top = common_folder(sources);
            let ending = endings.find(|ending| sources.has(&format!("{top}{ending}"))).filter(|_| !has_bot());
            return Ok(ending.map(|ending| found(&format!("{top}{ending}"), ending)));
        };
        let mut work = found(first, file);
        let is_rival = |path: &&str| {
            depth(path) == depth(first)
                && !sources.under(&found(path, file).folder).eq(sources.under(&work.folder))
        };
        if paths.iter().any(is_rival) {
            let reason = format!("it holds more than one bot: {}; keep one", listed(&paths));
            return Err(BotError::new(Fault::Ambiguous, reason));
        }
        if paths.len() > 1 {
            work.notes.push(format!(
                "{} is taken for the bot, and not {}",
                quoted(first),
                listed(&paths[1..])
            ));
        }
        Ok(Some(work))
    }

    /// A hash of all that it does to a submission.
    pub fn hash(&self) -> Result<String> {
        let mut digest = Digest::new("umatobi adapter").field(self.submission.as_deref().unwrap_or_default());
        for file in &self.files {
            let path = self.folder.join(file);
            digest =
                digest.field(file).field(Digest::new("file").file(&path).or_cannot_read(&path)?.finish());
        }
        Ok(digest.hex())
    }

    /// Says what a submission without a bot lacks.
    pub fn explain(&self, error: BotError) -> BotError {
        match &self.submission {
            Some(file) if error.fault == Fault::NoBot => {
                BotError::new(Fault::NoBot, format!("it has no {}, which this course asks for", quoted(file)))
            }
            _ => error,
        }
    }

    /// The folders of the `submission` file that the student's work lacks, and is put in.
    fn missing_folders(&self, work: &Found) -> &str {
        self.submission.as_deref().and_then(|file| file.strip_suffix(&work.file)).unwrap_or_default()
    }

    /// Tells of the student's files that differ from the adapter's of the same name. `read` gives one by its path.
    pub fn note_on_replaced(&self, work: &Found, read: impl Fn(&str) -> Option<Vec<u8>>) -> Option<String> {
        let differs = |file: &&String| {
            let own = file
                .strip_prefix(self.missing_folders(work))
                .and_then(|file| read(&format!("{}{file}", work.folder)));
            own.is_some_and(|own| !std::fs::read(self.folder.join(file)).is_ok_and(|ours| ours == own))
        };
        let replaced: Vec<&String> = self.files.iter().filter(differs).collect();
        (!replaced.is_empty())
            .then(|| format!("the course's own {} is used in place of the submission's", listed(replaced)))
    }

    /// Copies a file or folder with the adapter laid over it, unless the adapter is not for it.
    pub fn stage(
        &self,
        path: &Path,
        secret: Option<&Path>,
        games: &[PathBuf],
        host: &Host,
    ) -> Result<Option<SourceCopy>> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (root, files) = if path.is_dir() {
            (path, list_files(path))
        } else {
            (path.parent().unwrap_or(path), vec![name])
        };
        let Some(work) = self.find(&Sources::read(root, files.into_iter()))? else { return Ok(None) };
        let joined = host.folder()?;
        let inner = joined.path().join(self.missing_folders(&work));
        if path.is_dir() {
            // Only the adapter says what a Rust bot is built with.
            let is_manifest = |file: &Path| file.ends_with("Cargo.toml");
            copy_folder(&root.join(&work.folder), &inner, &|file| Some(file) == secret || is_manifest(file))?;
        } else {
            copy_file(path, &inner.join(&work.file))?;
        }
        for file in self.files.iter().map(String::as_str).chain([LIST]) {
            let copy = joined.path().join(file);
            // The student may have a file where the adapter has a folder, or the other way round.
            for obstacle in copy.ancestors().filter(|above| above.is_file()) {
                let _ = std::fs::remove_file(obstacle);
            }
            let _ = std::fs::remove_dir_all(&copy);
            if file == LIST {
                files::write(&copy, self.files.join("\n"))?;
            } else {
                copy_file(&self.folder.join(file), &copy).map_err(|error| error.naming_bot("the adapter"))?;
            }
        }
        let replaced = self
            .note_on_replaced(&work, |file| std::fs::read(root.join(file)).ok().filter(|_| path.is_dir()));
        let main = Found { notes: work.notes.into_iter().chain(replaced).collect(), ..self.main.clone() };
        stage_found(joined.path(), main, games, host.folder()?.keep(), &|_| false).map(Some)
    }
}

fn ends_in(path: &str, file: &str) -> bool {
    path.strip_suffix(file).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// The innermost folder that holds all the code.
fn common_folder(sources: &Sources) -> &str {
    let code = || sources.paths().filter(|path| Language::of(path).is_some());
    let mut folders = files::folders_above(code().next().unwrap_or_default());
    folders.find(|folder| code().all(|path| path.starts_with(folder))).unwrap_or_default()
}

/// Gives a compiled bot's folder the list of its source's.
pub(crate) fn keep_list(source: &Path, built: &Path) -> Result<()> {
    if source.join(LIST).is_file() { copy_file(&source.join(LIST), &built.join(LIST)) } else { Ok(()) }
}

/// Makes a crash or a failure to build the adapter's, if the line that its reason names is. A runner names a line
/// of the student's wherever the failure passed through one. `copy` is the bot's folder.
pub fn attribute(mut error: BotError, copy: &Path) -> BotError {
    let list = std::fs::read_to_string(copy.join(LIST)).unwrap_or_default();
    let file = error.reason.split(' ').find_map(|word| {
        let (file, line) = word.split_once(':')?;
        line.starts_with(|c: char| c.is_ascii_digit()).then_some(file.trim_start_matches("./"))
    });
    // Java names a file without its folder.
    let is_named = |own: &str| file == Some(own) || own.ends_with(".java") && file == Some(split_path(own).1);
    if matches!(error.fault, Fault::Build | Fault::Crash | Fault::InGame) && list.lines().any(is_named) {
        error.fault = Fault::Adapter;
    }
    error
}
