//! The cases of which a student learns only the verdict.
//!
//! What has been hidden is kept in the output folder, both as globs and as digests of the cases. So neither
//! a forgotten flag nor a renamed folder reveals anything, and only `hide = []` does.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::config::{Config, Glob, Globs};
use crate::error::{Context, Result, error};
use crate::fs::{Digest, PendingFile};
use crate::open::{Cases, ListedCase, ProblemSet};

const GLOBS_FILE: &str = ".caserun-hidden";
const CASES_FILE: &str = ".caserun-hidden-cases";

pub struct Hidden {
    output: PathBuf,
    /// The globs of earlier gradings, and those of `--hide` and of the config now.
    earlier: Vec<String>,
    given: Vec<String>,
    earlier_cases: BTreeSet<String>,
    /// The config has `hide = []`, so only `--hide` hides anything.
    is_reset: bool,
}

impl Hidden {
    pub fn read(
        output: &Path,
        flags: &[String],
        config: &Config,
        set: &ProblemSet,
    ) -> Result<Self> {
        let is_reset = config.hide.as_ref().is_some_and(Vec::is_empty);
        let lines_of = |name: &str| -> Result<Vec<String>> {
            let file = output.join(name);
            let text =
                (file.exists() && !is_reset).then(|| std::fs::read_to_string(&file)).transpose();
            Ok(text
                .or_cannot("read", &file)?
                .unwrap_or_default()
                .lines()
                .map(str::to_owned)
                .collect())
        };
        let configured = config.hide.clone().unwrap_or_default();
        for (setting, globs) in [("--hide", flags), ("`hide`", &configured)] {
            if let Some(glob) = Globs::of_cases(globs)?
                .unmatched(&|glob| matching(glob, &set.cases).next().is_some())
                .first()
            {
                let help = format!("it is matched against paths such as {}", set.cases.get(0).name);
                return Err(error!("{setting} matches no case: {glob}").with_help(help));
            }
        }
        let (earlier, earlier_cases) =
            (lines_of(GLOBS_FILE)?, lines_of(CASES_FILE)?.into_iter().collect());
        Ok(Self {
            output: output.to_owned(),
            earlier,
            given: [flags, &configured].concat(),
            earlier_cases,
            is_reset,
        })
    }

    /// A warning, if cases are hidden only because they were before.
    pub fn warning(&self) -> Option<String> {
        let kept = self.earlier.iter().filter(|glob| !self.given.contains(glob));
        let globs = Vec::from_iter(kept.map(String::as_str)).join(" and ");
        (!globs.is_empty()).then(|| {
            format!("{globs} stays hidden, as before; `hide = []` in the config shows everything")
        })
    }

    pub fn has_new_glob(&self) -> bool {
        self.given.iter().any(|glob| !self.earlier.contains(glob))
    }

    /// Keeps what is hidden for the next grading, and gives the names of the hidden cases.
    pub fn keep(mut self, cases: &Cases) -> Result<HashSet<&str>> {
        let globs: BTreeSet<_> = self.earlier.iter().chain(&self.given).cloned().collect();
        // Deleting the file of globs shows everything again too.
        if self.earlier.is_empty() {
            self.earlier_cases.clear();
        }
        let by_glob: Vec<_> =
            matching(&Globs::of_cases(&Vec::from_iter(globs.clone()))?, cases).collect();
        let mut hidden: HashSet<_> = by_glob.iter().map(|case| case.name.as_str()).collect();
        // A public case that is a copy of a hidden one stays public while that one is still there.
        let digests: BTreeSet<_> = by_glob.iter().filter_map(|case| content_of(case)).collect();
        let moved = &self.earlier_cases - &digests;
        let has_moved = |case: &ListedCase| {
            !moved.is_empty() && content_of(case).is_some_and(|digest| moved.contains(&digest))
        };
        let others = cases
            .listed()
            .iter()
            .filter(|case| (case.extra.is_secret && !self.is_reset) || has_moved(case));
        hidden.extend(others.map(|case| case.name.as_str()));
        for (name, lines) in [(GLOBS_FILE, globs), (CASES_FILE, &digests | &moved)] {
            let (file, text) = (
                self.output.join(name),
                String::from_iter(lines.iter().map(|line| format!("{line}\n"))),
            );
            if std::fs::read_to_string(&file).unwrap_or_default() != text {
                PendingFile::put(&file, text.as_bytes()).or_cannot("write", &file)?;
            }
        }
        Ok(hidden)
    }
}

/// The digest of its input.
fn content_of(case: &ListedCase) -> Option<String> {
    Some(case.view().input.stored()?.open().and_then(Digest::of_stream).ok()?.to_string())
}

/// A glob may be written with or without the problem's folder, and may name any folder of a case.
fn matching<'a>(globs: &Globs, cases: &'a Cases) -> impl Iterator<Item = &'a ListedCase> + use<'a> {
    let globs = Globs(globs.0.iter().cloned().map(Glob::or_below).collect());
    let is_hidden = move |name: &String| {
        globs.matches(name) || name.match_indices('/').any(|(at, _)| globs.matches(&name[at + 1..]))
    };
    cases
        .listed()
        .iter()
        .filter(move |case| is_hidden(&case.name) || case.aliases.iter().any(&is_hidden))
}
