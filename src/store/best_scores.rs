//! The best score that each case has ever had in this output folder.
//!
//! Each line of the file is a digest of the case and its scoring, and a score. Lines are only added.

use std::collections::HashMap;
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Context, Result};
use crate::fs::{self, Blob, Digest};
use crate::model::Score;

pub const FILE_NAME: &str = ".caserun-best";

pub struct BestScores {
    path: PathBuf,
    /// As they were when the run began.
    pub earlier: HashMap<Digest, Score>,
    file: Option<File>,
}

impl BestScores {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes = match fs::read_start(Blob::File(&path), u64::MAX) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.or_cannot("read", &path)?,
        };
        // A line that a crash has torn lacks its semicolon, and may lack digits too.
        let record = |line: &str| {
            let (key, score) = line.strip_suffix(';')?.split_once(' ')?;
            Some((Digest::from_hex(key)?, Score::parse(score)?))
        };
        let earlier = String::from_utf8_lossy(&bytes).lines().filter_map(record).collect();
        Ok(Self { path, earlier, file: None })
    }

    pub fn add(&mut self, case: Digest, best: Score) -> Result<()> {
        let open = || File::options().append(true).create(true).open(&self.path);
        let mut file = self.file.take().map_or_else(open, Ok).or_cannot("write", &self.path)?;
        file.write_all(format!("\n{case} {best};").as_bytes()).or_cannot("write", &self.path)?;
        self.file = Some(file);
        Ok(())
    }
}
