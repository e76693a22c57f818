//! The runs of a heuristic contest. Each has a numbered folder with its scores, its report and its sources.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Context, Result};
use crate::fs::{self, PendingFile};
use crate::model::{Objective, Score};

pub const FOLDER_NAME: &str = ".caserun-runs";
/// It is written last, so a folder without it is of a run that was killed.
const SCORES: &str = "scores.json";

/// What one solver has scored in one run.
#[derive(Serialize, Deserialize)]
pub struct SolverScores {
    pub label: String,
    pub problem: String,
    pub solver: String,
    /// Its source or its command.
    pub program: String,
    pub objective: Objective,
    pub total: Option<Score>,
    /// By the digest under which a case's best score is kept. A rejected case has no score.
    pub cases: Vec<(String, Option<Score>)>,
}

pub struct Runs(PathBuf);

impl Runs {
    pub fn in_output_folder(folder: &Path) -> Self {
        Self(folder.join(FOLDER_NAME))
    }

    /// The newest first.
    fn numbers(&self) -> Vec<usize> {
        let mut numbers = Vec::from_iter(
            fs::entries(&self.0)
                .filter_map(|entry| fs::name_of(&entry).parse::<u32>().ok())
                .map(|number| number as usize),
        );
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }

    /// Each run that can be read, with its number, the newest first.
    pub fn newest_first(&self) -> impl Iterator<Item = (usize, Vec<SolverScores>)> {
        self.numbers().into_iter().filter_map(|number| {
            let text =
                fs::read_start(fs::Blob::File(&self.folder_of(number).join(SCORES)), u64::MAX)
                    .ok()?;
            Some((number, serde_json::from_slice(&text).ok()?))
        })
    }

    pub fn folder_of(&self, number: usize) -> PathBuf {
        self.0.join(number.to_string())
    }

    /// Keeps a run under the next number, and gives that. Each of `files` is a path in the run's folder, and a content.
    pub fn add(&self, scores: &[SolverScores], files: &[(PathBuf, Vec<u8>)]) -> Result<usize> {
        let number = self.numbers().first().map_or(1, |newest| newest + 1);
        let scores = (PathBuf::from(SCORES), serde_json::to_vec(scores).unwrap_or_default());
        for (name, content) in files.iter().chain([&scores]) {
            let file = self.folder_of(number).join(name);
            PendingFile::add_new(&file, content).or_cannot("write", &file)?;
        }
        Ok(number)
    }
}
