//! The cases of which a student learns only the verdict.
//!
//! The globs of the last `--hide` are kept in the output folder, so that forgetting the flag reveals nothing.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::config::{Glob, Globs};
use crate::error::{Context, Result, error};
use crate::fs::PendingFile;
use crate::open::Cases;
use crate::text::show;

const FILE_NAME: &str = ".caserun-hidden";

pub struct Hidden {
    file: PathBuf,
    /// The globs of the last grading, and those of `--hide` now.
    earlier: Vec<String>,
    given: Vec<String>,
}

impl Hidden {
    pub fn read(output: &Path, given: &[String], cases: &Cases) -> Result<Self> {
        let file = output.join(FILE_NAME);
        let text = file.exists().then(|| std::fs::read_to_string(&file)).transpose();
        let text = text.or_cannot("read", &file)?.unwrap_or_default();
        if let Some(glob) =
            Globs::of_cases(given)?.unmatched(&|glob| !names(glob, cases).is_empty()).first()
        {
            let help = format!("it is matched against paths such as {}", cases.get(0).name);
            return Err(error!("--hide matches no case: {glob}").with_help(help));
        }
        Ok(Self { file, earlier: text.lines().map(str::to_owned).collect(), given: given.to_vec() })
    }

    /// A warning, if cases are hidden only because they were before.
    pub fn warning(&self) -> Option<String> {
        let (globs, file) = (self.earlier.join(" and "), show::path(&self.file));
        (self.given.is_empty() && !globs.is_empty())
            .then(|| format!("{globs} stays hidden, as before; to show it, delete {file}"))
    }

    pub fn has_new_glob(&self) -> bool {
        self.given.iter().any(|glob| !self.earlier.contains(glob))
    }

    /// Keeps the globs for the next grading, and gives the names of the hidden cases.
    pub fn keep<'a>(&self, cases: &'a Cases) -> Result<HashSet<&'a str>> {
        if self.given.is_empty() {
            return Ok(names(&Globs::of_cases(&self.earlier)?, cases));
        }
        let text = self.given.join("\n") + "\n";
        PendingFile::put(&self.file, text.as_bytes()).or_cannot("write", &self.file)?;
        Ok(names(&Globs::of_cases(&self.given)?, cases))
    }
}

/// A glob may be written with or without the problem's folder, and may name any folder of a case.
fn names<'a>(globs: &Globs, cases: &'a Cases) -> HashSet<&'a str> {
    let globs = Globs(globs.0.iter().cloned().map(Glob::or_below).collect());
    let is_hidden = |name: &String| {
        globs.matches(name) || name.match_indices('/').any(|(at, _)| globs.matches(&name[at + 1..]))
    };
    let hidden = cases.listed().iter();
    let hidden = hidden.filter(|case| is_hidden(&case.name) || case.aliases.iter().any(is_hidden));
    hidden.map(|case| case.name.as_str()).collect()
}
