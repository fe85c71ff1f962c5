//! The finished games. Each run appends chunks, in any order, to a file of its own.

use std::fs::File;
use std::io::{ErrorKind, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use umatobi_game::{Decoder, GameNumber, Record, Records};
use umatobi_system::files::{AtomicFile, read_at, sorted_names};
use umatobi_system::parallel::lock;
use umatobi_system::{Context, Error, Result};

use super::chunk::{self, HEADER, Header, Key};

const EXTENSION: &str = "games";
/// What a power cut can lose. A killed process loses nothing that it had written.
const SYNC_EVERY: Duration = Duration::from_secs(5);

/// An index of the chunks. The games themselves stay on disk.
#[derive(Default)]
pub struct Journal {
    folder: PathBuf,
    files: Vec<PathBuf>,
    /// Where the last sound chunk of each file ends.
    ends: Vec<u64>,
    /// The chunks are sorted by key and first game, with none that lies wholly within those before it.
    chunks: Vec<StoredChunk>,
    /// The damaged ranges of bytes, each with its file's index in `files`.
    damage: Vec<(usize, Range<u64>)>,
    /// The file that was read last, which is nearly always the one that is read next.
    open: Mutex<Option<(u32, Arc<File>)>>,
}

/// A chunk's header, and where in which file the chunk lies.
#[derive(Clone, Copy)]
struct StoredChunk {
    header: Header,
    file: u32,
    offset: u64,
}

impl Journal {
    /// Reads and checks every chunk.
    pub fn load(folder: &Path) -> Result<Journal> {
        Journal { folder: folder.to_owned(), ..Journal::default() }.continued(|_| true)
    }

    /// Reads only what has been written since. Of the earlier chunks, it keeps those that are still wanted.
    pub fn continued(&self, is_wanted: impl Fn(&Key) -> bool) -> Result<Journal> {
        let (mut files, mut ends) = (self.files.clone(), self.ends.clone());
        files.extend(list_files(&self.folder)?.into_iter().filter(|path| !self.files.contains(path)));
        ends.resize(files.len(), 0);
        let mut chunks: Vec<_> =
            self.chunks.iter().copied().filter(|chunk| is_wanted(&chunk.header.key)).collect();
        let mut damage = Vec::new();
        for (index, (path, end)) in files.iter().zip(&mut ends).enumerate() {
            let start = *end;
            let found = |offset, header: Header| {
                chunks.push(StoredChunk { header, file: index as u32, offset: start + offset });
                *end = start + offset + HEADER as u64 + u64::from(header.length);
            };
            let scan =
                |mut file: File| file.seek(SeekFrom::Start(start)).and_then(|_| chunk::scan(file, found));
            let damaged = File::open(path).and_then(scan).or_cannot_read(path)?;
            damage.extend(damaged.into_iter().map(|bytes| (index, start + bytes.start..start + bytes.end)));
        }
        chunks.sort_unstable_by_key(|chunk| (chunk.header.key, chunk.header.first, chunk.file, chunk.offset));
        chunks.dedup_by(|next, kept| {
            next.header.key == kept.header.key && next.header.games().end <= kept.header.games().end
        });
        Ok(Journal { folder: self.folder.clone(), files, ends, chunks, damage, open: Mutex::new(None) })
    }

    /// Names each damaged range. Its games count as not played.
    pub fn damage(&self) -> impl Iterator<Item = String> {
        let name = |(file, bytes): &(usize, Range<u64>)| {
            format!("{} is damaged from byte {} to {}", self.files[*file].display(), bytes.start, bytes.end)
        };
        self.damage.iter().map(name)
    }

    /// Writes the damaged files again with their sound chunks alone. Nobody else may be writing to them.
    pub fn mend(self) -> Result<Journal> {
        let mut damaged: Vec<usize> = self.damage.iter().map(|(file, _)| *file).collect();
        if damaged.is_empty() {
            return Ok(self);
        }
        damaged.dedup();
        for file in damaged {
            let mut draft = AtomicFile::create(&self.files[file])?;
            for chunk in self.chunks.iter().filter(|chunk| chunk.file as usize == file) {
                let records = Records::decode(&self.read(chunk)?, chunk.header.count)
                    .ok_or_else(|| self.senseless(chunk))?;
                draft.write(&chunk::encode(chunk.header.key, chunk.header.first, &records))?;
            }
            draft.sync()?;
            draft.publish()?;
        }
        Journal::load(&self.folder)
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    fn overlapping(&self, key: Key, games: &Range<u32>) -> &[StoredChunk] {
        let start = self
            .chunks
            .partition_point(|chunk| (chunk.header.key, chunk.header.games().end) <= (key, games.start));
        let count = self.chunks[start..]
            .iter()
            .take_while(|chunk| chunk.header.key == key && chunk.header.first < games.end)
            .count();
        &self.chunks[start..start + count]
    }

    /// The unbroken runs of these games that the journal has.
    pub fn covered(&self, key: Key, games: Range<u32>) -> Vec<Range<u32>> {
        let mut runs: Vec<Range<u32>> = Vec::new();
        for held in self.overlapping(key, &games).iter().map(|chunk| chunk.header.games()) {
            match runs.last_mut() {
                Some(run) if held.start <= run.end => run.end = held.end.min(games.end),
                _ => runs.push(held.start.max(games.start)..held.end.min(games.end)),
            }
        }
        runs
    }

    /// The unbroken runs of these games that the journal lacks.
    pub fn missing(&self, key: Key, games: Range<u32>) -> Vec<Range<u32>> {
        let mut next = games.start;
        let runs = self.covered(key, games.clone()).into_iter().chain(std::iter::once(games.end..games.end));
        runs.map(|run| std::mem::replace(&mut next, run.end)..run.start)
            .filter(|gap| !gap.is_empty())
            .collect()
    }

    /// Visits those of these games that the journal has, in order and once each.
    pub fn visit(
        &self,
        key: Key,
        games: Range<u32>,
        mut visit: impl FnMut(GameNumber, Record) -> Result<()>,
    ) -> Result<()> {
        let mut next = games.start;
        for chunk in self.overlapping(key, &games) {
            let end = chunk.header.games().end.min(games.end);
            let body = self.read(chunk)?;
            let mut decoder = Decoder::new(&body);
            for number in chunk.header.first..end {
                let record = decoder.read().ok_or_else(|| self.senseless(chunk))?;
                if number >= next {
                    visit(GameNumber(number), record)?;
                }
            }
            next = end;
        }
        Ok(())
    }

    /// Those of these games that the journal has.
    pub fn records(&self, key: Key, games: Range<u32>) -> Result<Records> {
        let mut records = Records::default();
        self.visit(key, games, |_, record| {
            records.push(record);
            Ok(())
        })?;
        Ok(records)
    }

    fn read(&self, chunk: &StoredChunk) -> Result<Vec<u8>> {
        let path = &self.files[chunk.file as usize];
        let file = match &mut *lock(&self.open) {
            Some((index, file)) if *index == chunk.file => Arc::clone(file),
            other => {
                Arc::clone(&other.insert((chunk.file, Arc::new(File::open(path).or_cannot_read(path)?))).1)
            }
        };
        let mut body = vec![0; chunk.header.length as usize];
        read_at(&file, &mut body, chunk.offset + HEADER as u64).or_cannot_read(path)?;
        if crc32fast::hash(&body) == chunk.header.checksum { Ok(body) } else { Err(self.senseless(chunk)) }
    }

    fn senseless(&self, chunk: &StoredChunk) -> Error {
        Error::input(format!(
            "{} makes no sense at byte {}; if that persists, delete the file and run the tournament again",
            self.files[chunk.file as usize].display(),
            chunk.offset
        ))
    }
}

fn list_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = match sorted_names(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        names => names.or_cannot_read(folder)?,
    };
    let is_journal =
        |path: &PathBuf| path.extension() == Some(EXTENSION.as_ref()) && path.is_file() && !path.is_symlink();
    Ok(names.into_iter().map(|name| folder.join(name)).filter(is_journal).collect())
}

/// Adds chunks to a new file, from any thread.
pub struct Writer {
    path: PathBuf,
    state: Mutex<State>,
}

/// The file is made with the first chunk. After a failure nothing more is written, so that no chunk
/// follows a torn one.
enum State {
    Unused,
    /// The file, and when it was last synced to the disk.
    Open(Arc<File>, Instant),
    Failed(Error),
}

impl Writer {
    /// The files are numbered, for a folder that has one writer at a time.
    pub fn new(folder: &Path) -> Result<Writer> {
        let number = |path: &PathBuf| path.file_stem()?.to_str()?.parse::<u32>().ok();
        let last = list_files(folder)?.iter().filter_map(number).max().unwrap_or(0);
        Ok(Writer::named(folder, &format!("{:06}", u64::from(last) + 1)))
    }

    pub fn named(folder: &Path, name: &str) -> Writer {
        Writer { path: folder.join(name).with_extension(EXTENSION), state: Mutex::new(State::Unused) }
    }

    pub fn append(&self, key: Key, first: u32, records: &Records) -> Result<()> {
        let chunk = chunk::encode(key, first, records);
        let mut state = lock(&self.state);
        let due = append(&mut state, &self.path, &chunk)
            .inspect_err(|error| *state = State::Failed(error.clone()))?;
        drop(state);
        due.map_or(Ok(()), |file| file.sync_data().or_cannot_write(&self.path))
    }
}

/// Returns the file if it is time to wait for the disk.
fn append(state: &mut State, path: &Path, chunk: &[u8]) -> Result<Option<Arc<File>>> {
    match state {
        State::Failed(error) => Err(error.clone()),
        State::Unused => {
            *state = State::Open(Arc::new(File::create_new(path).or_cannot_write(path)?), Instant::now());
            append(state, path, chunk)
        }
        State::Open(file, synced) => {
            file.write_all(chunk).or_cannot_write(path)?;
            Ok((synced.elapsed() > SYNC_EVERY).then(|| {
                *synced = Instant::now();
                Arc::clone(file)
            }))
        }
    }
}
