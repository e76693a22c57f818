//! What one student is told. It holds nothing of another student, and of a hidden case only its verdict.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Row, Tallies, Tally, tables};
use crate::config::Globs;
use crate::error::{Context, Error, Result};
use crate::fs::{self, Blob, PendingFile};
use crate::model::{Score, Standing};
use crate::text::show;

/// Tells caserun's own files from the user's.
const FIRST_WORDS: &str = "Feedback for ";

pub struct Feedback<'a> {
    pub student: &'a str,
    /// Each problem, with the name of the file that was judged for it.
    pub files: Vec<(&'a str, &'a str)>,
    /// A sentence on each file that was not judged.
    pub strays: Vec<String>,
    pub hidden: &'a Globs,
}

fn path_for(folder: &Path, student: &str) -> PathBuf {
    folder.join(format!("{student}.txt"))
}

pub fn ensure_replaceable<'a>(
    folder: &Path,
    students: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let is_foreign = |path: &PathBuf| {
        let start = fs::read_start(Blob::File(path), FIRST_WORDS.len() as u64);
        path.symlink_metadata().is_ok() && !start.is_ok_and(|start| start == FIRST_WORDS.as_bytes())
    };
    students.map(|student| path_for(folder, student)).find(is_foreign).map_or(Ok(()), |path| {
        Err(Error::new(format!("{} is not feedback that caserun wrote", show::path(&path)))
            .with_help("pass another folder to --feedback".to_owned()))
    })
}

impl Feedback<'_> {
    pub fn write(&self, folder: &Path, summary: &Tallies, rows: &[Row]) -> Result<()> {
        let path = path_for(folder, self.student);
        let text = self.lines(summary, rows).join("\n") + "\n";
        if std::fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            return Ok(());
        }
        let write = |mut file: PendingFile| {
            file.write_all(text.as_bytes()).and_then(|()| file.replace_without_sync())
        };
        PendingFile::create(&path).and_then(write).or_cannot("write", &path)
    }

    fn lines(&self, summary: &Tallies, rows: &[Row]) -> Vec<String> {
        let tallies: Vec<_> =
            summary.tallies.iter().filter(|tally| tally.solver == self.student).collect();
        let total: Option<Score> =
            tallies.iter().map(|tally| Some(summary.scores(tally).total?.score)).sum();
        let total = total.map_or("not known yet".to_owned(), |total| total.rounded().to_string());
        let mut lines = vec![format!("{FIRST_WORDS}{}", self.student), format!("Total: {total}")];
        for tally in tallies {
            let own: Vec<_> = rows
                .iter()
                .filter(|row| row.solver == tally.solver && row.problem == tally.problem)
                .collect();
            lines.push(String::new());
            lines.extend(self.problem_lines(summary, tally, &own));
        }
        lines.extend(self.strays.first().map(|_| String::new()));
        lines.extend(self.strays.iter().map(|stray| format!("{stray}.")));
        lines
    }

    fn problem_lines(&self, summary: &Tallies, tally: &Tally, rows: &[&Row]) -> Vec<String> {
        let scores = summary.scores(tally);
        let mark = |mark: Option<_>| mark.map_or("could not be judged".to_owned(), tables::mark);
        let file =
            self.files.iter().find(|(problem, file)| *problem == tally.problem && !file.is_empty());
        let file = file.map(|(_, file)| format!(" ({file})")).unwrap_or_default();
        let mut lines = vec![format!("{}{file}: {}", tally.problem, mark(scores.total))];
        let groups = scores.groups.iter().filter(|_| scores.groups.len() > 1);
        lines.extend(groups.map(|group| format!("  group {}: {}", group.name, mark(group.mark))));
        for row in rows.iter().filter(|row| row.standing() == Standing::Failed) {
            let explanation = row.explanation().into_iter().map(|line| format!("      {line}"));
            if row.is_about_the_build() {
                lines.extend([format!("  {}", row.verdict)].into_iter().chain(explanation));
                break;
            } else if is_hidden(self.hidden, &row.case) {
                lines.push(format!("  {} on a hidden case", row.verdict));
            } else {
                lines.extend(
                    [format!("  {} on {}", row.verdict, row.case)].into_iter().chain(explanation),
                );
            }
        }
        lines
    }
}

/// A glob may be written with or without the problem's folder, and may name any folder of a case.
pub fn is_hidden(hidden: &Globs, case: &str) -> bool {
    let below = case.match_indices('/').map(|(at, _)| &case[at + 1..]);
    let mut names = [case].into_iter().chain(below);
    names.any(|name| {
        hidden.matches(name) || name.match_indices('/').any(|(at, _)| hidden.matches(&name[..at]))
    })
}
