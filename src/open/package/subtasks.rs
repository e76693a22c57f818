//! Subtasks, which may share cases, as most formats for olympiads have them.

use super::contents::PackageCase;
use crate::model::{Group, Grouping};

pub struct Subtask {
    /// Its position is set later.
    pub group: Group,
    /// The positions of its cases.
    pub cases: Vec<usize>,
}

/// Puts each of `cases` into its subtasks. The error is the rule that they break.
pub fn assign(subtasks: &[Subtask], cases: &mut [PackageCase]) -> Result<(), String> {
    if subtasks.len() > Group::MOST {
        return Err(format!("a problem may have at most {} subtasks", Group::MOST));
    }
    if let Some(empty) = subtasks.iter().find(|subtask| subtask.cases.is_empty()) {
        return Err(format!("each subtask must have a case, and `{}` has none", empty.group.name));
    }
    let numbered =
        |(position, subtask): (usize, &Subtask)| Group { position, ..subtask.group.clone() };
    let groups: Vec<_> = subtasks.iter().enumerate().map(numbered).collect();
    for (positions, case) in memberships(subtasks, cases.len()).into_iter().zip(cases) {
        case.extra.grouping = Some(Grouping::within(&groups, positions).into());
    }
    Ok(())
}

/// For each of `count` cases, the positions of the subtasks that it is in.
pub fn memberships(subtasks: &[Subtask], count: usize) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new(); count];
    for (position, subtask) in subtasks.iter().enumerate() {
        for &case in subtask.cases.iter().filter(|&&case| case < count) {
            all[case].push(position);
        }
    }
    all.iter_mut().for_each(Vec::dedup);
    all
}
