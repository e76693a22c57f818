//! The decisions that would settle the empty cells of a sheet, ready to paste into the config.

use std::collections::HashMap;

use super::candidates::{Choice, Chosen};
use crate::report::{Finding, Severity, Tallies, Tally};
use crate::text::show;

/// If this many students lack a mark for one reason, the test or the machine needs mending, and not each mark.
const MOST_FOR_ONE_REASON: usize = 30;

pub fn finding(all: &Tallies, chosen: &Chosen) -> Option<Finding> {
    let mut counts = HashMap::<_, usize>::new();
    let empty = all.tallies.iter().filter(|tally| all.scores(tally).total.is_none());
    let is_shown = |tally: &&Tally| {
        let count = counts
            .entry((tally.problem.clone(), tally.first_fault.as_ref().map(|fault| fault.1.clone())))
            .or_default();
        *count += 1;
        *count <= MOST_FOR_ONE_REASON
    };
    let table = |tally: &Tally| {
        let (act, reason) = match chosen.get(&(tally.solver.clone(), tally.problem.clone())) {
            Some(Choice::BestOfSeveral(file)) => {
                (format!("file = {}", quoted(file)), "Of several programs, this one counts")
            }
            _ => ("mark = 0  # put the right mark here".to_owned(), "Marked by hand"),
        };
        let [student, problem, reason] = [&*tally.solver, &tally.problem, reason].map(quoted);
        [
            String::new(),
            "[[decision]]".to_owned(),
            format!("student = {student}"),
            format!("problem = {problem}"),
            act,
            format!("reason = {reason}"),
        ]
    };
    let tables = Vec::from_iter(empty.clone().filter(is_shown).flat_map(table));
    let title = format!(
        "{} would be settled by this in the config",
        show::counted(empty.count(), "empty cell")
    );
    (!tables.is_empty()).then(|| Finding::new(Severity::ToDecide, title).with_details(tables))
}

/// A string of JSON is one of TOML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
