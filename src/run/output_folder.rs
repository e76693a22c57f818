//! The one folder in which caserun replaces and removes files: marked as its own, and locked.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::config::Settings;
use crate::error::{Context, Error, Result};
use crate::fs::{self as disk, Folder, PendingFile};
use crate::source::folder::Plan;
use crate::text::show;

/// Where files are written before they are whole. It exists only during a run, or after a killed one.
pub(super) const SCRATCH: &str = PendingFile::SUFFIX;
const MARKER_TEXT: &str = "caserun may replace the .out files and the report in this folder.\n";

pub struct OutputFolder {
    pub(super) path: PathBuf,
    pub(super) root: Folder,
    pub(super) scratch: Folder,
    /// It has no earlier outputs.
    pub(super) is_fresh: bool,
    /// Closing it releases the lock, so even a killed run leaves none behind.
    _marker: File,
}

impl OutputFolder {
    /// Takes the folder. `ensure_safe_to_start` must have passed.
    pub fn claim(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).or_cannot("create the output folder", path)?;
        let root = Folder::open(path).or_cannot("open the output folder", path)?;
        let name = OsStr::new(disk::MARKER);
        let (marker, is_fresh) = match root.create_new(name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                // Network file systems lock only what is open for writing.
                (File::options().write(true).open(path.join(name)), false)
            }
            created => {
                (created.and_then(|mut f| f.write_all(MARKER_TEXT.as_bytes()).map(|()| f)), true)
            }
        };
        let marker = marker.or_cannot("write in the output folder", path)?;
        match marker.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let message =
                    format!("another run is using the output folder {}", show::path(path));
                return Err(Error::new(message)
                    .with_help("wait for it, or pass another folder to -o".to_owned()));
            }
            Err(TryLockError::Error(error)) => return Err(Error::io("lock", path, &error)),
        }
        clear_leftovers(path)?;
        let scratch =
            root.subfolder(SCRATCH.as_ref()).or_cannot("write in the output folder", path)?;
        Ok(Self { path: path.to_owned(), root, scratch, is_fresh, _marker: marker })
    }

    /// Makes every folder that the outputs need, so that one that cannot be made stops the run now.
    pub fn prepare(&self, settings: &Settings, plan: &Plan) -> Result<()> {
        let folder_of = |case| plan.input(case).folder();
        let mut previous = None;
        for case in &plan.cases {
            let place = Some((folder_of(case), case.problem));
            if std::mem::replace(&mut previous, place) != place {
                for (solver, _) in plan.solvers(case, settings) {
                    let output = plan.output(case, solver, settings);
                    self.subfolder(disk::split(&output).0)?;
                }
            }
        }
        Ok(())
    }

    /// Opens a folder below this one, never through a link. `None` stands for this folder itself.
    pub(super) fn subfolder(&self, relative: &Path) -> Result<Option<Folder>> {
        let mut folder = None;
        let mut path = self.path.clone();
        for name in relative {
            path.push(name);
            let opened = folder.as_ref().unwrap_or(&self.root).subfolder(name);
            if opened.is_err() && path.is_symlink() {
                let message =
                    format!("{} is a link, which caserun never writes through", show::path(&path));
                return Err(Error::new(message)
                    .with_help("remove the link, or pass another folder to -o".to_owned()));
            }
            folder = Some(opened.or_cannot("write in", &path)?);
        }
        Ok(folder)
    }

    pub(super) fn scratch_path(&self) -> PathBuf {
        self.path.join(SCRATCH)
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.scratch_path());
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
            fs::remove_file(&path)
                .or_else(|_| fs::remove_dir_all(&path))
                .or_cannot("remove", &path)?;
        }
    }
    Ok(())
}
