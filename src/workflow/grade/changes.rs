//! Whose mark this grading has changed, and why. The output folder keeps the last marks for that.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Context, Result};
use crate::fs::PendingFile;
use crate::model::{Score, Verdict};
use crate::open::Student;
use crate::report::{Finding, Row, Severity, Tallies};
use crate::text::show;

const FILE_NAME: &str = ".caserun-marks";
const MOST_SHOWN: usize = 20;
/// Room for a class of about 50.
const LONGEST_NAMES: usize = 800;

/// By student, and then by problem.
#[derive(Default, Serialize, Deserialize)]
pub struct Marks(BTreeMap<String, BTreeMap<String, Cell>>);

/// A mark, with all that it follows from.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Cell {
    id: String,
    mark: Option<Score>,
    failed: Vec<String>,
    decisions: Vec<String>,
    /// Digests of the student's files, and of the tests and the settings.
    hand_in: String,
    standard: String,
}

/// What a grading has come to.
pub struct Grading<'a> {
    /// Those who were judged now, and not only kept from an earlier grading.
    pub students: &'a [&'a Student],
    pub problems: &'a [&'a str],
    pub tallies: &'a Tallies,
    pub rows: &'a [Row],
    pub standard: &'a str,
}

fn file_in(output: &Path) -> PathBuf {
    output.join(FILE_NAME)
}

impl Marks {
    /// Empty if no grading has been kept, or if the file is damaged. It decides no mark.
    pub fn read(output: &Path) -> Self {
        std::fs::read(file_in(output))
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok())
            .unwrap_or_default()
    }

    pub fn write(&self, output: &Path) -> Result<()> {
        let file = file_in(output);
        let text = serde_json::to_vec(self).map_err(Into::into);
        text.and_then(|text| PendingFile::put(&file, &text)).or_cannot("write", &file)
    }

    /// The marks after `grading`, which started from these.
    pub fn after(&self, grading: &Grading<'_>) -> Self {
        let students: HashMap<_, _> =
            grading.students.iter().map(|student| (&student.name, student)).collect();
        let mut failed = HashMap::<_, Vec<_>>::new();
        for row in grading.rows.iter().filter(|row| row.verdict != Verdict::Accepted) {
            failed.entry((&row.solver, &row.problem)).or_default().push(row.case.clone());
        }
        let mut marks = Self::default();
        for tally in &grading.tallies.tallies {
            let position = grading.problems.iter().position(|problem| *problem == tally.problem);
            let hand_in = students
                .get(&tally.solver)
                .zip(position)
                .map(|(student, at)| student.hand_ins[at].digest.to_string());
            let kept = || Some(self.0.get(&tally.solver)?.get(&tally.problem)?.hand_in.clone());
            let cell = Cell {
                id: tally.solver_id.clone(),
                mark: grading.tallies.scores(tally).total.map(|mark| mark.score.to_two_places()),
                failed: failed.remove(&(&tally.solver, &tally.problem)).unwrap_or_default(),
                decisions: tally
                    .remarks()
                    .map(|remarks| remarks.decisions.clone())
                    .unwrap_or_default(),
                hand_in: hand_in.or_else(kept).unwrap_or_default(),
                standard: grading.standard.to_owned(),
            };
            marks.0.entry(tally.solver.clone()).or_default().insert(tally.problem.clone(), cell);
        }
        marks
    }

    /// What differs from `before`, and the names of before that no student has now. Both are empty if `before`
    /// is of another class.
    pub fn since<'a>(
        &self,
        before: &'a Self,
        students: &[&Student],
    ) -> (Option<Finding>, Vec<&'a str>) {
        let id_of = |cells: &BTreeMap<_, Cell>| {
            cells.values().next().map(|cell| cell.id.clone()).filter(|id| !id.is_empty())
        };
        let by_id: HashMap<_, _> =
            before.0.iter().filter_map(|student| Some((id_of(student.1)?, student))).collect();
        let aliases: HashMap<_, _> =
            students.iter().map(|student| (&student.name, &student.aliases)).collect();
        let (mut changes, mut found) = (Vec::new(), HashSet::new());
        for (name, cells) in &self.0 {
            let mut former_names = aliases
                .get(name)
                .into_iter()
                .copied()
                .flatten()
                .filter(|alias| !self.0.contains_key(*alias));
            let earlier = (before.0.get_key_value(name))
                .or_else(|| by_id.get(&id_of(cells)?).copied())
                .or_else(|| former_names.find_map(|alias| before.0.get_key_value(alias)));
            let Some((former_name, earlier)) = earlier else {
                changes.push((name, "new in the sheet".to_owned()));
                continue;
            };
            found.insert(former_name);
            let changed = cells
                .iter()
                .filter_map(|(problem, now)| Some((problem, earlier.get(problem)?, now)));
            let changed = changed.filter(|(_, then, now)| then.mark != now.mark);
            changes.extend(changed.map(|(problem, then, now)| {
                (name, format!("{problem} {}", now.change_from(then)))
            }));
        }
        if found.is_empty() {
            return (None, Vec::new());
        }
        let gone = before.0.keys().filter(|name| !found.contains(name));
        let leaving = "no longer in the sheet, since the submissions have nothing of theirs";
        changes.splice(..0, gone.map(|name| (name, leaving.to_owned())));
        let unused = before
            .0
            .keys()
            .filter(|name| !self.0.contains_key(*name))
            .map(String::as_str)
            .collect();
        (finding(changes), unused)
    }
}

/// `changes` are names, each with what has changed. A mended test changes many marks alike, and those share a line.
fn finding(changes: Vec<(&String, String)>) -> Option<Finding> {
    let title = format!("{} since the last grading", show::counted(changes.len(), "change"));
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    changes.into_iter().for_each(|(name, change)| groups.entry(change).or_default().push(&**name));
    let more = groups.len().checked_sub(MOST_SHOWN + 1);
    let more = more.map(|more| format!("… and {}", show::counted(more + 1, "other kind")));
    let line = |(change, names): (String, Vec<&str>)| {
        format!("{}: {change}", show::shortened(&names.join(", "), LONGEST_NAMES))
    };
    let details = Vec::from_iter(groups.into_iter().take(MOST_SHOWN).map(line).chain(more));
    (!details.is_empty()).then(|| Finding::new(Severity::Note, title).with_details(details))
}

impl Cell {
    fn change_from(&self, then: &Self) -> String {
        let mark = |cell: &Self| cell.mark.map_or("no mark".to_owned(), |mark| mark.to_string());
        let only_in = |left: &Self, right: &Self, verb: &str| {
            let cases = Vec::from_iter(
                left.failed.iter().filter(|case| !right.failed.contains(case)).cloned(),
            );
            (!cases.is_empty()).then(|| format!("; it {verb} {}", show::some_of(&cases)))
        };
        let cause = match () {
            () if self.decisions != then.decisions => "a decision has changed".to_owned(),
            () if self.hand_in != then.hand_in => "the hand-in has changed".to_owned(),
            () if self.standard != then.standard => {
                let cases = only_in(then, self, "no longer fails").into_iter().chain(only_in(
                    self,
                    then,
                    "now fails",
                ));
                format!("the tests or the settings have changed{}", String::from_iter(cases))
            }
            () => "the same work has other results, or its points have changed".to_owned(),
        };
        format!("from {} to {}, since {cause}", mark(then), mark(self))
    }
}
