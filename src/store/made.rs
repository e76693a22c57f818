//! Inputs and answers that a program has made, kept in the output folder until what made them changes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::fs::{Blob, Digest, copy, remove_tree};

pub const FOLDER_NAME: &str = ".caserun-made";

/// An output folder, within `output_folder`, for a run that only finds out something about `name`.
pub fn folder_for_step(output_folder: &Path, name: &str) -> PathBuf {
    output_folder
        .join(FOLDER_NAME)
        .join(format!("{:016x}.run", Digest::of(name.as_bytes()).short()))
}

/// The place of one such file. It holds only the latest, which bounds the folder.
pub struct MadeFile(PathBuf);

impl MadeFile {
    /// `name` tells it from the other files that are made for the same case.
    pub fn new(output_folder: &Path, case: &str, name: &str) -> Self {
        let case = Digest::of(case.as_bytes()).short();
        Self(output_folder.join(FOLDER_NAME).join(format!("{case:016x}.{name}")))
    }

    pub fn path(&self, key: Digest) -> PathBuf {
        self.0.join(key.to_string())
    }

    pub fn put(&self, key: Digest, content: Blob<'_>) -> io::Result<()> {
        let _ = remove_tree(&self.0);
        fs::create_dir_all(&self.0)?;
        let draft = self.0.join("draft");
        copy(content, &draft)?;
        fs::rename(draft, self.path(key))
    }
}
