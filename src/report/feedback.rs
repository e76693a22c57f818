//! What one student is told. It holds nothing of another student, and of a hidden case only its verdict.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::row::{Row, Stage};
use super::tables;
use super::tallies::Tallies;
use super::tally::Tally;
use crate::error::{Context, Result};
use crate::fs::{self, Blob, PendingFile};
use crate::model::{Score, Standing};

/// Tells caserun's own files from the user's.
const FIRST_WORDS: &str = "Feedback for ";

pub struct Feedback<'a> {
    pub student: &'a str,
    /// Each problem, with the name of the file that was judged for it.
    pub files: Vec<(&'a str, &'a str)>,
    /// A sentence on each file that was not judged.
    pub strays: &'a [String],
    /// The names of the hidden cases.
    pub hidden: &'a HashSet<&'a str>,
}

pub fn path_for(folder: &Path, student: &str) -> PathBuf {
    folder.join(format!("{student}.txt"))
}

/// Whether caserun has written `file` as feedback, so that it may be replaced.
pub fn is_feedback(file: Blob<'_>) -> bool {
    fs::read_start(file, FIRST_WORDS.len() as u64)
        .is_ok_and(|start| start == FIRST_WORDS.as_bytes())
}

impl Feedback<'_> {
    pub fn write(&self, folder: &Path, all: &Tallies, rows: &[Row]) -> Result<()> {
        let path = path_for(folder, self.student);
        let text = self.lines(all, rows).join("\n") + "\n";
        if std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        let mut file = PendingFile::create(&path).or_cannot("write", &path)?;
        let written = file.write_all(text.as_bytes());
        written.and_then(|()| file.replace_without_sync()).or_cannot("write", &path)
    }

    fn lines(&self, all: &Tallies, rows: &[Row]) -> Vec<String> {
        let tallies: Vec<_> =
            all.tallies.iter().filter(|tally| tally.solver == self.student).collect();
        let total: Option<Score> =
            tallies.iter().map(|tally| Some(all.scores(tally).total?.score)).sum();
        let total = total.map_or("not known yet".to_owned(), |total| total.rounded().to_string());
        let mut lines = vec![format!("{FIRST_WORDS}{}", self.student), format!("Total: {total}")];
        for tally in tallies {
            let is_of_tally =
                |row: &&Row| row.solver == tally.solver && row.problem == tally.problem;
            let of_problem: Vec<_> = rows.iter().filter(is_of_tally).collect();
            lines.push(String::new());
            lines.extend(self.problem_lines(all, tally, &of_problem));
        }
        lines.extend(self.strays.first().map(|_| String::new()));
        lines.extend(self.strays.iter().map(|stray| format!("{stray}.")));
        lines
    }

    fn problem_lines(&self, all: &Tallies, tally: &Tally, rows: &[&Row]) -> Vec<String> {
        let scores = all.scores(tally);
        let mark = |mark: Option<_>| mark.map_or("could not be judged".to_owned(), tables::mark);
        let file =
            self.files.iter().find(|(problem, file)| *problem == tally.problem && !file.is_empty());
        let file = file.map(|(_, file)| format!(" ({file})")).unwrap_or_default();
        let mut lines = vec![format!("{}{file}: {}", tally.problem, mark(scores.total))];
        let groups = if scores.groups.len() > 1 { &scores.groups[..] } else { &[] }.iter();
        lines.extend(groups.map(|group| format!("  group {}: {}", group.name, mark(group.mark))));
        for row in rows.iter().filter(|row| row.standing() == Standing::Failed) {
            let explanation = row.explanation().into_iter().map(|line| format!("      {line}"));
            if row.stage == Stage::Build {
                lines.extend([format!("  {}", row.verdict)].into_iter().chain(explanation));
                break;
            } else if self.hidden.contains(&*row.case) {
                lines.push(format!("  {} on a hidden case", row.verdict));
            } else {
                let title = format!("  {} on {}", row.verdict, row.case);
                lines.extend([title].into_iter().chain(explanation));
            }
        }
        lines
    }
}
