//! Sorts the entries of a course's bulk download by student.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use umatobi_system::files::read_at_most;
use umatobi_system::text::{counted, decode, quoted};
use umatobi_system::{Error, Result};
use zip::ZipArchive;

use super::Expectations;
use super::submission::Submission;
use super::systems::{Attempt, Layout, METADATA, Reading, Submitter, Top, restore_names};
use super::unpack::{Stop, Unpacker, archive_stem, entry_name, file_name, is_hidden, open_zip};

/// Gradescope's list of submitters also holds all that its autograder printed.
const LARGEST_PAPERWORK: u64 = 128 << 20;

type Zip = ZipArchive<BufReader<File>>;

/// An open zip or folder with the whole class's submissions, which are read one at a time.
pub struct Download {
    pub layout: Layout,
    pub warnings: Vec<String>,
    students: Vec<Handed>,
    archive: Option<Zip>,
    encoding: Option<&'static Encoding>,
}

/// All that one student or group handed in. The entries have their paths within the submission.
#[derive(Default)]
struct Handed {
    identity: Submitter,
    attempts: BTreeMap<Attempt, Vec<DownloadEntry>>,
}

/// One file or folder of the download.
#[derive(Clone)]
struct DownloadEntry {
    /// The path of a folder ends in `/`.
    path: String,
    origin: Storage,
}

/// Where an entry's content is: at an index of the zip, or at a path on the disk.
#[derive(Clone)]
enum Storage {
    Zip(usize),
    Disk(PathBuf),
}

impl DownloadEntry {
    /// The name at the top of its path, and the rest.
    fn split(&self) -> (Top<'_>, &str) {
        let (name, rest) = self.path.split_once('/').unwrap_or((&self.path, ""));
        (Top { name, is_folder: name != self.path }, rest)
    }

    fn text(&self, archive: &mut Option<Zip>) -> Option<String> {
        let mut bytes = Vec::new();
        match &self.origin {
            Storage::Zip(index) => drop(
                archive
                    .as_mut()?
                    .by_index(*index)
                    .ok()?
                    .take(LARGEST_PAPERWORK)
                    .read_to_end(&mut bytes)
                    .ok()?,
            ),
            Storage::Disk(path) => {
                bytes = path.is_file().then(|| read_at_most(path, LARGEST_PAPERWORK))?.ok()??
            }
        }
        decode(&bytes, Some(UTF_8)).ok()
    }
}

impl Download {
    /// `encoding` is that of any names that are not UTF-8.
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Download> {
        let refuse = |problem: String| Error::input(format!("{} {problem}", path.display()));
        let unreadable = |error| refuse(format!("cannot be read: {error}; name a course's zip, or a folder"));
        let mut warnings = Vec::new();
        let mut archive = None;
        let mut entries = if path.is_dir() {
            list_folder(path, encoding).map_err(unreadable)?
        } else {
            let file = BufReader::new(File::open(path).map_err(unreadable)?);
            let zip = open_zip(file).map_err(|problem| {
                refuse(format!("{problem}; name a course's zip or a folder, or download it again"))
            })?;
            list_zip(archive.insert(zip), encoding, &mut warnings)
        };
        entries.retain(|entry| {
            let top = entry.split().0.name;
            let escapes = entry.path.starts_with('/') || top == ".." || entry.path.get(1..3) == Some(":/");
            if escapes {
                warnings.push(format!("{} leads out of the download, and is ignored", quoted(&entry.path)));
            }
            !escapes && !is_hidden(top)
        });
        if archive.is_some() {
            unwrap_folder(&mut entries);
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));

        let tops = Vec::from_iter(entries.iter().map(|entry| entry.split().0).collect::<BTreeSet<_>>());
        let layout = Layout::of(&tops);
        let mut text = |name: &str| entries.iter().find(|entry| entry.path == name)?.text(&mut archive);
        let readings: BTreeMap<Top, Reading> =
            tops.iter().copied().zip(layout.read(&tops, &mut text).map_err(refuse)?).collect();
        let strays = readings
            .iter()
            .filter(|(_, reading)| layout != Layout::Plain && matches!(reading, Reading::Stray));
        warnings.extend(strays.map(|(top, _)| {
            format!(
                "{} is not named as in {}, and gets a row of its own",
                quoted(top.name),
                layout.describe()
            )
        }));
        if let (Layout::Plain, [only]) = (layout, &tops[..])
            && archive_stem(only.name).is_some()
        {
            let only = quoted(only.name);
            warnings.push(format!(
                "{only} is taken for one student; if it is the whole class's, import that file"
            ));
        }
        let students = by_student(&entries, &readings);
        if students.is_empty() {
            return Err(refuse(
                "holds no submissions; name a course's zip, or a folder with one entry per student".into(),
            ));
        }
        Ok(Download { layout, warnings, students, archive, encoding })
    }

    pub fn student_count(&self) -> usize {
        self.students.len()
    }

    /// Reads the submissions one at a time.
    pub fn submissions(
        mut self,
        expected: &Expectations,
    ) -> impl Iterator<Item = Result<(Submitter, Submission)>> {
        let students = std::mem::take(&mut self.students).into_iter();
        students
            .map(move |handed| self.latest(&handed, expected).map(|submission| (handed.identity, submission)))
    }

    /// A last attempt with only a report must not cost the student their bot, so an earlier one may count.
    fn latest(
        &mut self,
        Handed { identity, attempts }: &Handed,
        expected: &Expectations,
    ) -> Result<Submission> {
        let mut from_latest = attempts
            .values()
            .rev()
            .map(|entries| Submission::new(self.unpack(entries), &identity.name, expected));
        let latest = from_latest.next().expect("a student has an attempt")?;
        let has_no_bot =
            |attempt: &Result<Submission>| attempt.as_ref().is_ok_and(|attempt| attempt.found.is_err());
        let earlier =
            latest.found.is_err().then(|| from_latest.find(|attempt| !has_no_bot(attempt))).flatten();
        let which = if earlier.is_some() { "the latest that holds a bot" } else { "the latest" };
        let mut submission = earlier.unwrap_or(Ok(latest))?;
        if attempts.len() > 1 {
            submission
                .notes
                .push(format!("of {}, {which} counts", counted(attempts.len() as u64, "attempt")));
        }
        Ok(submission)
    }

    fn unpack(&mut self, entries: &[DownloadEntry]) -> Result<Unpacker, Stop> {
        let mut unpacker = Unpacker::new(self.encoding);
        let mut zipped = Vec::new();
        for DownloadEntry { path, origin } in entries {
            match origin {
                Storage::Zip(index) => zipped.push((path.clone(), *index)),
                Storage::Disk(file) => unpacker.add_path(path.trim_end_matches('/'), file)?,
            }
        }
        if let Some(archive) = &mut self.archive {
            unpacker.add_entries("", &zipped, archive)?;
        }
        if self.layout == Layout::Canvas {
            restore_names(&mut unpacker.files, &mut unpacker.notes);
        }
        Ok(unpacker)
    }
}

fn list_folder(folder: &Path, encoding: Option<&'static Encoding>) -> std::io::Result<Vec<DownloadEntry>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
        entries.push(DownloadEntry {
            path: file_name(&entry.file_name(), encoding) + slash,
            origin: Storage::Disk(entry.path()),
        });
    }
    entries.retain(|entry| !is_hidden(entry.split().0.name));
    match &entries[..] {
        [DownloadEntry { origin: Storage::Disk(only), .. }] if only.join(METADATA).is_file() => {
            list_folder(only, encoding)
        }
        _ => Ok(entries),
    }
}

fn list_zip(
    archive: &Zip,
    encoding: Option<&'static Encoding>,
    warnings: &mut Vec<String>,
) -> Vec<DownloadEntry> {
    let entry =
        |index| DownloadEntry { path: entry_name(archive, index, encoding), origin: Storage::Zip(index) };
    let legacy = archive.file_names_raw().position(|name| str::from_utf8(name).is_err());
    if let (Some(index), None) = (legacy, encoding) {
        let remedy = "if that looks wrong, add --encoding, as in shift_jis or windows-1252";
        warnings.push(format!("some names are not UTF-8, such as {}; {remedy}", quoted(&entry(index).path)));
    }
    (0..archive.len()).map(entry).filter(|entry| !entry.path.is_empty()).collect()
}

/// Removes the one folder round everything, which a download has if it was unpacked and zipped again.
fn unwrap_folder(entries: &mut Vec<DownloadEntry>) {
    let Some((Top { name, is_folder: true }, _)) = entries.first().map(DownloadEntry::split) else { return };
    let wrapper = format!("{name}/");
    let usual_files = ["Cargo.toml", "lib.rs", "bot.c", "bot.cpp", "bot.py", "Bot.java", "umatobi.toml"];
    let is_student = [Layout::Moodle, Layout::Brightspace].iter().any(|layout| layout.fits(name))
        || entries.iter().any(|entry| usual_files.contains(&entry.split().1));
    if !is_student && entries.iter().all(|entry| entry.path.starts_with(&wrapper)) {
        for entry in entries.iter_mut() {
            drop(entry.path.drain(..wrapper.len()));
        }
        entries.retain(|entry| !entry.path.is_empty() && !is_hidden(entry.split().0.name));
    }
}

fn by_student(entries: &[DownloadEntry], readings: &BTreeMap<Top, Reading>) -> Vec<Handed> {
    // Two students may get the same id, as `ada.py` and `ada.c` do. Their keys still differ, and
    // become their ids below.
    let mut students: BTreeMap<String, Handed> = BTreeMap::new();
    for entry in entries {
        let (top, rest) = entry.split();
        let (key, owner, attempt, name) = match &readings[&top] {
            Reading::Paperwork => continue,
            Reading::Part { owner, attempt, name } => {
                (format!("{}_{}", owner.name, owner.id), owner.clone(), *attempt, &**name)
            }
            Reading::Stray if top.is_folder => {
                (top.name.to_owned(), Submitter::new(top.name, top.name), None, "")
            }
            Reading::Stray => {
                let stem = archive_stem(top.name)
                    .or(top.name.rsplit_once('.').map(|(stem, _)| stem))
                    .unwrap_or(top.name);
                (top.name.to_owned(), Submitter::new(stem, stem), None, top.name)
            }
        };
        let path = if top.is_folder && !name.is_empty() {
            format!("{name}/{rest}")
        } else {
            format!("{name}{rest}")
        };
        let handed =
            students.entry(key).or_insert_with(|| Handed { identity: owner.clone(), ..Handed::default() });
        handed.identity.late |= owner.late;
        if handed.identity.feedback_prefix.is_none() {
            handed.identity.feedback_prefix = owner.feedback_prefix;
            handed.identity.feedback_form = owner.feedback_form;
        }
        handed.attempts.entry(attempt).or_default().push(DownloadEntry { path, ..entry.clone() });
    }

    let mut students_with_id: HashMap<String, usize> = HashMap::new();
    for handed in students.values() {
        *students_with_id.entry(handed.identity.id.clone()).or_default() += 1;
    }
    let finish = |(key, mut handed): (String, Handed)| {
        if students_with_id[&handed.identity.id] > 1 {
            handed.identity.id = key;
        }
        handed
    };
    students.into_iter().map(finish).collect()
}
