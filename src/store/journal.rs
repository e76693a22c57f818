//! The journal: every result, appended as soon as it is known, with digests of what decided it.
//!
//! It is text. After a header with the format's version, each line is
//!
//! ```text
//! SLOT VERDICT RUN-KEY CHECK-KEY OUTCOME-AS-JSON
//! ```
//!
//! The last line for a slot counts. A line that cannot be read, such as one that a crash has torn,
//! is passed over, which only means that its case runs again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Context, Result, error};
use crate::fs::{self, Blob, Digest, PendingFile};
use crate::model::{Outcome, Verdict};
use crate::text::show;

pub const FILE_NAME: &str = ".caserun-journal";
const HEADER_START: &str = "caserun journal ";
const FORMAT_VERSION: u32 = 1;
const BUFFER_SIZE: usize = 64 << 10;

/// It is compacted once it is larger than this, and this much more for each result of the run.
const SLACK: u64 = 256 << 10;
const SLACK_PER_RESULT: u64 = 1 << 10;

/// A case and a solver, known by the path of their output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot(u64);

impl Slot {
    pub fn of(output: &Path) -> Self {
        Self(xxh3_64(output.as_os_str().as_encoded_bytes()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Keys {
    /// Of all that decides what the solver does: the program, the input and the limits.
    pub run: Digest,
    /// Of all else that decides the verdict: the answer and the checker.
    pub check: Digest,
}

pub struct Entry {
    /// `None` if something could not be read, or changed while the case ran.
    pub keys: Option<Keys>,
    pub outcome: Outcome,
}

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// The caller holds the folder's lock, and expects to add about `results` lines. If the journal
    /// must be compacted, `existing` is asked for every slot that there still is, if it knows.
    pub fn open(
        folder: &Path,
        results: usize,
        existing: impl FnOnce() -> Option<FxHashSet<Slot>>,
    ) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let start = fs::read_start(Blob::File(&path), 64).ok().filter(|_| !path.is_symlink());
        match start.as_deref().and_then(format_version) {
            Some(FORMAT_VERSION) => {}
            Some(version @ 2..) => {
                let path = show::path(&path);
                return Err(error!("{path} has format {version}, of a later caserun")
                    .with_help("upgrade caserun, or delete that file"));
            }
            _ => begin(&path).or_cannot("write", &path)?,
        }
        let size = path.metadata().or_cannot("read", &path)?.len();
        if size > SLACK + SLACK_PER_RESULT * results as u64 {
            compact(&path, existing()).or_cannot("write", &path)?;
        }
        let file = open_to_append(&path).or_cannot("write", &path)?;
        Ok(Self { path, file })
    }

    pub fn history(&self) -> Result<History> {
        History::read(&self.path).or_cannot("read", &self.path)
    }

    pub fn writer(&self) -> JournalWriter<'_> {
        JournalWriter { journal: self, lines: BufWriter::new(Vec::new()) }
    }
}

fn header() -> String {
    format!("{HEADER_START}{FORMAT_VERSION}\n")
}

fn format_version(start: &[u8]) -> Option<u32> {
    String::from_utf8_lossy(start).lines().next()?.strip_prefix(HEADER_START)?.parse().ok()
}

fn begin(path: &Path) -> io::Result<()> {
    let _ = std::fs::remove_file(path);
    File::create_new(path)?.write_all(header().as_bytes())
}

/// Ends a torn last line, so that it cannot spoil the next.
fn open_to_append(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).open(path)?;
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last != *b"\n" {
        file.write_all(b"\n")?;
    }
    Ok(file)
}

fn compact(path: &Path, existing: Option<FxHashSet<Slot>>) -> io::Result<()> {
    let latest = History::read(path)?.latest.into_iter();
    let exists = |slot: &Slot| existing.as_ref().is_none_or(|existing| existing.contains(slot));
    let mut kept: Vec<_> = latest.filter(|(slot, _)| exists(slot)).map(|(_, at)| at).collect();
    kept.sort_unstable_by_key(|place| place.offset);

    let mut old = File::open(path)?;
    let mut new = BufWriter::with_capacity(BUFFER_SIZE, PendingFile::create(path)?);
    new.write_all(header().as_bytes())?;
    for lines in kept.chunk_by(|line, next| line.offset + u64::from(line.length) == next.offset) {
        let length = lines.iter().map(|line| u64::from(line.length)).sum();
        old.seek(SeekFrom::Start(lines[0].offset))?;
        io::copy(&mut (&old).take(length), &mut new)?;
    }
    drop(old);
    new.into_inner()?.replace_without_sync()
}

/// The first two fields of a line, if it starts well.
fn slot_and_verdict(line: &[u8]) -> Option<(Slot, Verdict)> {
    let (slot, rest) = line.split_first_chunk::<16>()?;
    let slot = u64::from_str_radix(str::from_utf8(slot).ok()?, 16).ok()?;
    let code = rest.strip_prefix(b" ")?.split(|&byte| byte == b' ').next()?;
    Some((Slot(slot), Verdict::from_code(str::from_utf8(code).ok()?)?))
}

/// What the journal held when it was read. Only an index is kept in memory.
pub struct History {
    file: Mutex<File>,
    latest: FxHashMap<Slot, Place>,
}

struct Place {
    offset: u64,
    length: u32,
    verdict: Verdict,
}

impl History {
    fn read(path: &Path) -> io::Result<Self> {
        let mut latest = FxHashMap::default();
        let mut reader = BufReader::with_capacity(BUFFER_SIZE, File::open(path)?);
        let mut line = Vec::new();
        let mut offset = 0;
        while reader.read_until(b'\n', &mut line)? > 0 {
            if let Some((slot, verdict)) = slot_and_verdict(&line) {
                latest.insert(slot, Place { offset, length: line.len() as u32, verdict });
            }
            offset += line.len() as u64;
            line.clear();
        }
        Ok(Self { file: Mutex::new(reader.into_inner()), latest })
    }

    /// The last verdict, whether or not it still holds.
    pub fn verdict(&self, slot: Slot) -> Option<Verdict> {
        self.latest.get(&slot).map(|place| place.verdict)
    }

    pub fn entry(&self, slot: Slot) -> Option<Entry> {
        let place = self.latest.get(&slot)?;
        let mut line = vec![0; place.length as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(place.offset)).and_then(|_| file.read_exact(&mut line)).ok()?;
        drop(file);
        let mut fields = str::from_utf8(&line).ok()?.splitn(5, ' ').skip(2);
        let run = Digest::from_hex(fields.next()?);
        let check = Digest::from_hex(fields.next()?);
        let outcome: Outcome = serde_json::from_str(fields.next()?).ok()?;
        let keys = run.zip(check).map(|(run, check)| Keys { run, check });
        (outcome.verdict() == place.verdict).then_some(Entry { keys, outcome })
    }
}

/// One worker's way into the journal. Only whole lines are written, so workers never mix theirs.
pub struct JournalWriter<'a> {
    journal: &'a Journal,
    /// JSON is written in many tiny pieces, which a `BufWriter` takes faster than a `Vec` does.
    lines: BufWriter<Vec<u8>>,
}

impl JournalWriter<'_> {
    pub fn push(&mut self, slot: Slot, keys: Option<Keys>, outcome: &Outcome) {
        let lines = &mut self.lines;
        // Writing to memory cannot fail.
        let mut field =
            |text: &[u8]| _ = lines.write_all(text).and_then(|()| lines.write_all(b" "));
        field(&fs::hex(slot.0));
        field(outcome.verdict().code().as_bytes());
        match keys {
            Some(keys) => [keys.run, keys.check].iter().for_each(|key| field(&key.to_hex())),
            None => field(b"- -"),
        }
        let _ = serde_json::to_writer(&mut *lines, outcome);
        let _ = lines.write_all(b"\n");
    }

    pub fn unwritten(&self) -> usize {
        self.lines.get_ref().len() + self.lines.buffer().len()
    }

    pub fn flush(&mut self) -> Result<()> {
        let written =
            self.lines.flush().and_then(|()| (&self.journal.file).write_all(self.lines.get_ref()));
        self.lines.get_mut().clear();
        written.or_cannot("write", &self.journal.path)
    }
}

impl Drop for JournalWriter<'_> {
    fn drop(&mut self) {
        // A result that is lost here is only computed again.
        let _ = self.flush();
    }
}
