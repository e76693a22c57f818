//! One of a student's files, once it is in their copy.

use std::path::{Path, PathBuf};

use super::entries::HandedIn;
use super::fit::{self, Fit};
use super::staging::Staging;
use crate::build::Languages;
use crate::open::kinds;

pub struct File<'a> {
    pub name: &'a str,
    pub upload: &'a str,
    /// Its path in the student's copy.
    pub place: PathBuf,
    pub language: Option<&'a str>,
    pub fit: Fit,
    pub problem: Option<usize>,
    /// A program can start at it.
    pub can_start: bool,
}

impl<'a> File<'a> {
    pub fn stage(
        file: &'a HandedIn,
        problems: &[&str],
        staging: &mut Staging<'_>,
        languages: &'a Languages,
    ) -> std::result::Result<Self, String> {
        let (fit, problem) = fit::best(file, problems);
        let language = languages.of_file(file.name.as_ref());
        Ok(Self {
            name: &file.name,
            upload: &file.upload,
            place: staging.add(file)?,
            language,
            fit,
            problem,
            can_start: language.is_some(),
        })
    }

    /// Its content in the student's copy, which is at `root`.
    pub fn read(&self, root: &Path) -> Vec<u8> {
        std::fs::read(root.join(&self.place)).unwrap_or_default()
    }

    pub fn is_header(&self) -> bool {
        kinds::is_header(self.name)
    }

    /// Whether it could be in one program with a source in `language`.
    pub fn goes_with(&self, language: &str) -> bool {
        let is_c_or_cpp = |language| matches!(language, "c" | "cpp");
        self.language
            .is_some_and(|own| own == language || (is_c_or_cpp(own) && is_c_or_cpp(language)))
    }
}
