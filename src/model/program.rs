//! A program as the user named it.

use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// The first word: a path, or a name to look for on `PATH`.
    pub name: String,
    pub arguments: Vec<String>,
    /// Where it runs and what its paths are relative to, if not the working directory.
    pub folder: Option<PathBuf>,
}

impl Program {
    pub fn in_folder(self, folder: &Path) -> Self {
        let folder = Some(folder.to_owned()).filter(|folder| !folder.as_os_str().is_empty());
        Self { folder, ..self }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        [&self.name].into_iter().chain(&self.arguments).map(String::as_str)
    }

    /// A path in one of its words, as seen from the working directory.
    pub fn path_of(&self, word: &str) -> PathBuf {
        self.folder.as_deref().unwrap_or(Path::new("")).join(word)
    }
}
