//! What one student is told. It holds nothing of another student, and of a hidden case only its verdict.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::row::{Row, Stage};
use super::tallies::Tallies;
use super::tally::Tally;
use crate::error::{Context, Result};
use crate::fs::{self, Blob, PendingFile};
use crate::model::{Mark, Score, Standing, Verdict};

/// Tells caserun's own files from the user's.
const FIRST_WORDS: &str = "Feedback for ";
pub const ZIP_COMMENT: &str = "Feedback from caserun";

pub struct Feedback<'a> {
    pub student: &'a str,
    /// One for each problem, and the name of the file that was judged for it, if any.
    pub tallies: &'a [&'a Tally],
    pub files: Vec<&'a str>,
    pub rows: &'a [&'a Row],
    /// What to say of each failure, by the name of its case.
    pub explanations: &'a HashMap<String, Vec<String>>,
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

/// Whether caserun has packed `file` as feedback. A zip ends with its comment.
pub fn is_zip_of_feedback(file: &Path) -> bool {
    fs::read_start(Blob::File(file), u64::MAX)
        .is_ok_and(|all| all.ends_with(ZIP_COMMENT.as_bytes()))
}

/// Whether `file` is feedback that shows any of `cases`.
pub fn shows_any(file: &Path, cases: &HashSet<&str>) -> bool {
    let is_title = |line: &str| {
        line.strip_prefix("  ")
            .and_then(|title| title.split_once(" on "))
            .is_some_and(|(_, case)| cases.contains(case))
    };
    !cases.is_empty()
        && is_feedback(Blob::File(file))
        && std::fs::read_to_string(file).is_ok_and(|text| text.lines().any(is_title))
}

impl Feedback<'_> {
    pub fn write(&self, folder: &Path, all: &Tallies) -> Result<()> {
        let path = path_for(folder, self.student);
        let text = self.lines(all).join("\n") + "\n";
        if std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        let mut file = PendingFile::create(&path).or_cannot("write", &path)?;
        let written = file.write_all(text.as_bytes());
        written.and_then(|()| file.replace_without_sync()).or_cannot("write", &path)
    }

    fn lines(&self, all: &Tallies) -> Vec<String> {
        let total: Option<Score> =
            self.tallies.iter().map(|tally| Some(all.scores(tally).total?.score)).sum();
        let total =
            total.map_or("not known yet".to_owned(), |total| total.to_two_places().to_string());
        let mut lines = vec![format!("{FIRST_WORDS}{}", self.student), format!("Total: {total}")];
        for (tally, file) in self.tallies.iter().zip(&self.files) {
            let of_problem: Vec<_> =
                self.rows.iter().copied().filter(|row| row.problem == tally.problem).collect();
            lines.push(String::new());
            lines.extend(self.problem_lines(all, tally, file, &of_problem));
        }
        lines.extend(self.strays.first().map(|_| String::new()));
        lines.extend(self.strays.iter().map(|stray| format!("{stray}.")));
        lines
    }

    fn problem_lines(
        &self,
        all: &Tallies,
        tally: &Tally,
        file: &str,
        rows: &[&Row],
    ) -> Vec<String> {
        let scores = all.scores(tally);
        let mark = |mark: Option<_>| mark.map_or("could not be judged".to_owned(), in_two_places);
        let file = if file.is_empty() { String::new() } else { format!(" ({file})") };
        let mut lines = vec![format!("{}{file}: {}", tally.problem, mark(scores.total))];
        let groups = if scores.groups.len() > 1 { &scores.groups[..] } else { &[] }.iter();
        lines.extend(groups.map(|group| format!("  group {}: {}", group.name, mark(group.mark))));
        let remarks = tally.remarks().into_iter();
        let decisions = remarks.flat_map(|remarks| &remarks.decisions);
        lines
            .extend(decisions.map(|decision| format!("  By your teacher's decision, {decision}.")));
        let counts = |row: &&&Row| {
            row.standing() == Standing::Failed
                && (row.verdict.is_about_the_solver() || !row.is_overruled())
        };
        for row in rows.iter().filter(counts) {
            let explanation = self.explanations.get(&row.case).into_iter().flatten();
            let (verdict, explanation) =
                (in_words(row.verdict), explanation.map(|line| format!("      {line}")));
            if row.stage == Stage::Build {
                lines.extend([format!("  {verdict}")].into_iter().chain(explanation));
                break;
            } else if self.hidden.contains(&*row.case) {
                lines.push(format!("  {verdict} on a hidden case"));
            } else {
                lines.extend(
                    [format!("  {verdict} on {}", row.case)].into_iter().chain(explanation),
                );
            }
        }
        lines
    }
}

fn in_two_places(Mark { score, out_of }: Mark) -> String {
    let score = score.to_two_places();
    out_of.map_or(score.to_string(), |most| format!("{score} / {}", most.to_two_places()))
}

fn in_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::WrongAnswer => "Wrong answer",
        Verdict::Partial => "Partly right",
        Verdict::TimeLimit => "Too slow",
        Verdict::MemoryLimit => "Too much memory",
        Verdict::OutputLimit => "Too much output",
        Verdict::RuntimeError => "Ended with an error",
        Verdict::CompileError => "Compile error",
        Verdict::Missing => "Not handed in",
        Verdict::Accepted
        | Verdict::Unchecked
        | Verdict::Invalid
        | Verdict::Error
        | Verdict::Skipped => "Not judged",
    }
}
