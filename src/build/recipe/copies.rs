//! The copies of sources that a compiler gets where it minds their names or their encoding.

use std::fs;
use std::path::{Path, PathBuf};

use super::Recipe;
use crate::build::java;
use crate::build::language::Language;
use crate::build::sources::LONGEST_SOURCE;
use crate::fs::{Blob, folder_of, stem_of};

impl Recipe<'_> {
    /// The paths to give the compiler. Where it minds a file's name or encoding, they are of copies.
    pub(super) fn lay_out_sources(&self, temporary: &Path) -> std::io::Result<Vec<PathBuf>> {
        let lay_out = |(index, file): (usize, &PathBuf)| {
            let (name, text) = self.java_changes(file);
            let name = match name.or_else(|| self.name_of_copy(file)) {
                Some(name) => name,
                None if text.is_some() => file.file_name().unwrap_or_default().into(),
                // Otherwise it would be taken for a flag, or for a file of flags.
                None if file.to_string_lossy().starts_with(['-', '@']) => {
                    return Ok(Path::new(".").join(file));
                }
                None => return Ok(file.clone()),
            };
            let copy = temporary.join(index.to_string()).join(name);
            fs::create_dir_all(folder_of(&copy))?;
            match text {
                Some(text) => fs::write(&copy, text)?,
                None => crate::fs::copy(Blob::File(&self.folder.join(file)), &copy)?,
            }
            Ok(copy)
        };
        self.sources
            .compiled
            .iter()
            .chain(&self.program.build.spare_sources)
            .enumerate()
            .map(lay_out)
            .collect()
    }

    /// The name and the text that `javac` needs `file` to have, where they are not its own.
    fn java_changes(&self, file: &Path) -> (Option<PathBuf>, Option<String>) {
        if !self.language.starts_at_class {
            return (None, None);
        }
        let original = self.text_of(file);
        let is_whole = (original.len() as u64) < LONGEST_SOURCE;
        let text =
            java::recoded(&original, &self.flags(), self.context.encoding).filter(|_| is_whole);
        let name = java::file_name_for(text.as_ref().map_or(&original, String::as_bytes));
        (name.filter(|name| !file.ends_with(name)), text)
    }

    /// `None` if the file's own name will do.
    fn name_of_copy(&self, file: &Path) -> Option<PathBuf> {
        let Language { extensions, links_all, writes_beside_source, .. } = self.language;
        let is_known = extensions.iter().any(|known| file.extension() == Some(known.as_ref()))
            || (self.sources.language == "cpp" && file.extension() == Some("c".as_ref()));
        // In D, a file's name is its module's, and must be an identifier.
        let stem = stem_of(file);
        let is_no_module = self.sources.language == "d"
            && (stem.starts_with(char::is_numeric)
                || stem.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        let needs_copy = *writes_beside_source || (*links_all && !is_known) || is_no_module;
        let extension = extensions.first().filter(|_| needs_copy)?;
        Some(Path::new("source").with_extension(extension))
    }
}
