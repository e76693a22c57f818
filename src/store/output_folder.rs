//! The one folder in which caserun replaces and removes files: marked as its own, and locked.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Log, best_scores, journal, runs};
use crate::error::{Context, Error, Result, cause, error};
use crate::fs::{Digest, Folder, PendingFile, remove_any, remove_tree, with_slashes};
use crate::text::show;

/// The hidden file by which caserun marks an output folder as its own. It is also the lock.
pub const MARKER: &str = ".caserun";
const MARKER_TEXT: &str = "caserun may replace the .out files and the report in this folder.\n";
/// In the marker, before the names of the logs that were there before caserun wrote any.
const LOGS_TEXT: &str = "It may also replace a case's .err and .log files, except for these:\n";
/// Where files are written before they are whole. It exists only during a run, or after a killed one.
const SCRATCH: &str = PendingFile::SUFFIX;
/// It holds the output folders of the jobs that are only steps of a command.
const STEPS: &str = ".caserun-made";
/// What a run keeps at the top of the folder, apart from outputs and reports.
pub const RESERVED_NAMES: &[&str] =
    &[MARKER, SCRATCH, journal::FILE_NAME, STEPS, best_scores::FILE_NAME, runs::FOLDER_NAME];

/// The file that lists a digest of each sheet which a grading into `folder` has written.
pub fn written_sheets(folder: &Path) -> PathBuf {
    folder.join(".caserun-sheets")
}

/// An output folder, within `output_folder`, for a job that only finds out something about `name`.
pub fn folder_for_step(output_folder: &Path, name: &str) -> PathBuf {
    output_folder.join(STEPS).join(format!("{:016x}.run", Digest::of(name.as_bytes()).short()))
}

pub fn is_marked(folder: &Path) -> bool {
    folder.join(MARKER).symlink_metadata().is_ok_and(|marker| marker.is_file())
}

/// `.in` or `.txt` becomes `.out`, and any other name gets `.out` added.
pub fn output_name(input: &Path) -> PathBuf {
    let is_replaced = |end: &str| ["in", "txt"].iter().any(|known| end.eq_ignore_ascii_case(known));
    // Text comes apart much quicker than a `Path`, and this is done several times for each case.
    match input.to_str().map(|name| name.rsplit_once('.')) {
        Some(Some((stem, extension))) if is_replaced(extension) => [stem, ".out"].concat().into(),
        None if input.extension().and_then(OsStr::to_str).is_some_and(is_replaced) => {
            input.with_extension("out")
        }
        _ => input.with_added_extension("out"),
    }
}

pub struct OutputFolder {
    path: PathBuf,
    /// Why a second run could not be kept out, on a file system without locks.
    pub lock_failure: Option<String>,
    pub(super) root: Folder,
    pub(super) scratch: Folder,
    /// It has no earlier outputs.
    pub(super) is_fresh: bool,
    /// The user's own files that have a log's name.
    pub(super) foreign_logs: HashSet<String>,
    /// Closing it releases the lock, so even a killed run leaves none behind.
    marker: File,
}

impl OutputFolder {
    /// Takes the folder. The caller has made sure that nothing in it is at risk.
    pub fn claim(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).or_cannot("create the output folder", path)?;
        let root = Folder::open(path).or_cannot("open the output folder", path)?;
        if let Some(link) = RESERVED_NAMES
            .iter()
            .map(|name| path.join(name))
            .find(|own| own.is_symlink() && !own.ends_with(journal::FILE_NAME))
        {
            return Err(refusal_of_link(&link));
        }
        let name = OsStr::new(MARKER);
        let is_fresh =
            match root.create_new(name).and_then(|mut f| f.write_all(MARKER_TEXT.as_bytes())) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
                created => created.map(|()| true).or_cannot("write in the output folder", path)?,
            };
        // Network file systems lock only what is open for writing.
        let marker = File::options().read(true).write(true).open(path.join(name));
        let marker = marker.or_cannot("write in the output folder", path)?;
        let lock_failure = match marker.try_lock() {
            Ok(()) => None,
            Err(TryLockError::WouldBlock) => {
                let error = error!("another run is using the output folder {}", show::path(path));
                return Err(error.with_help("wait for it, or pass another folder to -o"));
            }
            Err(TryLockError::Error(error)) => Some(cause(&error)),
        };
        clear_leftovers(path)?;
        let scratch =
            root.subfolder(SCRATCH.as_ref()).or_cannot("write in the output folder", path)?;
        let foreign_logs = HashSet::new();
        let path = path.to_owned();
        Ok(Self { path, lock_failure, root, scratch, is_fresh, foreign_logs, marker })
    }

    /// Must come before the first log is written. The marker of an early release gave caserun no
    /// right to such names, so those that are taken then stay the user's for good.
    pub fn claim_logs(&mut self) -> Result<()> {
        let path = self.path.join(MARKER);
        let mut text = std::io::read_to_string(&self.marker).or_cannot("read", &path)?;
        if !text.contains(LOGS_TEXT) {
            let files = WalkDir::new(&self.path).into_iter().flatten();
            let logs = files.filter(|file| Log::is_name(file.path()));
            let names: String = logs.map(|log| with_slashes(log.relative_path()) + "\n").collect();
            text = format!("{LOGS_TEXT}{names}");
            self.marker.write_all(text.as_bytes()).or_cannot("write", &path)?;
        }
        let names = text.split_once(LOGS_TEXT).map_or("", |(_, names)| names);
        self.foreign_logs = names.lines().map(str::to_owned).collect();
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Opens or makes a folder below this one, never through a link.
    /// `None` stands for this folder itself.
    pub fn subfolder(&self, relative: &Path) -> Result<Option<Folder>> {
        let mut folder = None;
        let mut path = self.path.clone();
        for name in relative {
            path.push(name);
            let opened = folder.as_ref().unwrap_or(&self.root).subfolder(name);
            if opened.is_err() && path.is_symlink() {
                return Err(refusal_of_link(&path));
            }
            folder = Some(opened.or_cannot("write in", &path)?);
        }
        Ok(folder)
    }

    pub fn scratch_path(&self) -> PathBuf {
        self.path.join(SCRATCH)
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        let _ = remove_tree(&self.scratch_path());
    }
}

fn clear_leftovers(folder: &Path) -> Result<()> {
    let scratch = folder.join(SCRATCH);
    if scratch.symlink_metadata().is_err() {
        return Ok(());
    }
    for entry in fs::read_dir(folder).or_cannot("read", folder)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') && name.ends_with(SCRATCH) {
            let path = entry.path();
            remove_any(&path).or_cannot("remove", &path)?;
        }
    }
    Ok(())
}

pub fn refusal_of_link(link: &Path) -> Error {
    error!("{} is a link, which caserun never writes through", show::path(link))
        .with_help("remove the link, or pass another folder to -o")
}
