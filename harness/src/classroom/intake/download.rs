//! Sorts the entries of a course's bulk download by student.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use zip::ZipArchive;

use super::layout::without_resubmission_mark;
use super::unpack::{Unpacker, entry_name, file_name, is_hidden, open_zip};
use super::{Identity, Layout, Submission};
use crate::error::{Error, Result};
use crate::text::quoted;

/// An open zip or folder with the whole class's submissions, which are read one at a time.
pub struct Download {
    pub layout: Layout,
    pub warnings: Vec<String>,
    /// Each student's entries, by their paths within the submission.
    students: Vec<(Identity, Vec<Entry>)>,
    archive: Option<ZipArchive<BufReader<File>>>,
    encoding: Option<&'static Encoding>,
}

/// One file or folder of the download.
struct Entry {
    /// The path of a folder ends in `/`.
    path: String,
    origin: Origin,
}

/// Where an entry's content is: at an index of the zip, or at a path on the disk.
enum Origin {
    Zip(usize),
    Disk(PathBuf),
}

impl Entry {
    /// The name at the top of its path, and the rest if that is a folder.
    fn top(&self) -> (&str, Option<&str>) {
        self.path.split_once('/').map_or((&self.path, None), |(top, rest)| (top, Some(rest)))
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
            let escapes =
                entry.path.starts_with('/') || entry.top().0 == ".." || entry.path.get(1..3) == Some(":/");
            if escapes {
                warnings.push(format!("{} leads out of the download, and is ignored", quoted(&entry.path)));
            }
            !escapes && !is_hidden(entry.top().0)
        });
        if archive.is_some() {
            unwrap_folder(&mut entries);
        }
        if entries.is_empty() {
            return Err(refuse(
                "holds no submissions; name a course's zip, or a folder with one entry per student".into(),
            ));
        }
        let tops: BTreeSet<&str> = entries.iter().map(|entry| entry.top().0).collect();
        let layout = Layout::of(tops.iter().copied());
        let strays = tops.iter().filter(|top| layout != Layout::Plain && layout.owner(top, false).is_none());
        warnings.extend(strays.map(|top| {
            format!("{} is not named as in {}, and gets a row of its own", quoted(top), layout.describe())
        }));
        if layout == Layout::Plain && tops.len() == 1 && entries[0].path.to_lowercase().ends_with(".zip") {
            let only = quoted(&entries[0].path);
            warnings.push(format!(
                "{only} is taken for one student; if it is the whole class's, import that file"
            ));
        }
        Ok(Download { layout, warnings, students: by_student(layout, entries), archive, encoding })
    }

    pub fn student_count(&self) -> usize {
        self.students.len()
    }

    /// Reads the submissions one at a time. `crates` are those that a Rust bot may use.
    pub fn submissions(self, crates: &toml::Table) -> impl Iterator<Item = (Identity, Submission)> {
        let Download { students, mut archive, encoding, .. } = self;
        students.into_iter().map(move |(identity, entries)| {
            let mut unpacker = Unpacker::new(encoding);
            let read = entries.iter().try_for_each(|Entry { path, origin }| match (origin, &mut archive) {
                (Origin::Zip(index), Some(archive)) => unpacker.add_entry(path, archive, *index, 0),
                (Origin::Disk(file), _) => unpacker.add_path(path, file),
                (Origin::Zip(_), None) => unreachable!("only a zip has entries"),
            });
            (identity, Submission::new(unpacker, read, crates))
        })
    }
}

fn list_folder(folder: &Path, encoding: Option<&'static Encoding>) -> std::io::Result<Vec<Entry>> {
    let entry = |entry: std::io::Result<std::fs::DirEntry>| {
        let entry = entry?;
        let slash = if entry.file_type()?.is_dir() { "/" } else { "" };
        let path = file_name(&entry.file_name(), encoding) + slash;
        Ok(Entry { path, origin: Origin::Disk(entry.path()) })
    };
    folder.read_dir()?.map(entry).collect()
}

fn list_zip(
    archive: &ZipArchive<BufReader<File>>,
    encoding: Option<&'static Encoding>,
    warnings: &mut Vec<String>,
) -> Vec<Entry> {
    let entry = |index| Entry { path: entry_name(archive, index, encoding), origin: Origin::Zip(index) };
    let legacy = archive.file_names_raw().position(|name| str::from_utf8(name).is_err());
    if let (Some(index), None) = (legacy, encoding) {
        let remedy = "if that looks wrong, add --encoding, as in shift_jis or windows-1252";
        warnings.push(format!("some names are not UTF-8, such as {}; {remedy}", quoted(&entry(index).path)));
    }
    (0..archive.len()).map(entry).filter(|entry| !entry.path.is_empty()).collect()
}

/// Removes the one folder round everything, which a download has if it was unpacked and zipped again.
fn unwrap_folder(entries: &mut Vec<Entry>) {
    let Some((top, Some(_))) = entries.first().map(Entry::top) else { return };
    let wrapper = format!("{top}/");
    let is_bot = |entry: &Entry| matches!(entry.top().1, Some("Cargo.toml" | "lib.rs" | "bot.c" | "bot.py"));
    let is_student = Layout::Moodle.owner(top, true).is_some() || entries.iter().any(is_bot);
    if !is_student && entries.iter().all(|entry| entry.path.starts_with(&wrapper)) {
        entries.iter_mut().for_each(|entry| drop(entry.path.drain(..wrapper.len())));
        entries.retain(|entry| !entry.top().0.is_empty() && !is_hidden(entry.top().0));
    }
}

fn by_student(layout: Layout, mut entries: Vec<Entry>) -> Vec<(Identity, Vec<Entry>)> {
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    // Two students may get the same id, as `ada.py` and `ada.c` do. Their keys still differ, and
    // become their ids below.
    let mut students: BTreeMap<String, (Identity, Vec<Entry>)> = BTreeMap::new();
    for entry in entries {
        let (top, rest) = entry.top();
        let (key, (identity, name)) = match layout.owner(top, rest.is_some()) {
            Some(owner) => (format!("{}_{}", owner.0.name, owner.0.id), owner),
            None => (top.to_owned(), plain_owner(top, rest.is_some())),
        };
        let path = match rest {
            Some(rest) if name.is_empty() => rest.to_owned(),
            Some(rest) => format!("{name}/{rest}"),
            None => name,
        };
        let (known, entries) = students.entry(key).or_insert_with(|| (identity.clone(), Vec::new()));
        known.late |= identity.late;
        entries.push(Entry { path, origin: entry.origin });
    }

    let mut students_with_id: HashMap<String, usize> = HashMap::new();
    students
        .values()
        .for_each(|(identity, _)| *students_with_id.entry(identity.id.clone()).or_default() += 1);
    let finish = |(key, (mut identity, mut entries)): (String, (Identity, Vec<Entry>))| {
        if students_with_id[&identity.id] > 1 {
            identity.id = key;
        }
        for place in (0..entries.len()).filter(|_| layout == Layout::Canvas) {
            let plain = without_resubmission_mark(&entries[place].path);
            if let Some(plain) = plain.filter(|plain| entries.iter().all(|other| other.path != *plain)) {
                entries[place].path = plain;
            }
        }
        (identity, entries)
    };
    students.into_iter().map(finish).collect()
}

/// Names a student after an entry that follows no course system's pattern. Returns what `Layout::owner`
/// does.
fn plain_owner(entry: &str, is_folder: bool) -> (Identity, String) {
    let name = entry.rsplit_once('.').filter(|_| !is_folder).map_or(entry, |(stem, _)| stem);
    let identity = Identity { id: name.to_owned(), name: name.to_owned(), ..Identity::default() };
    (identity, if is_folder { String::new() } else { entry.to_owned() })
}
