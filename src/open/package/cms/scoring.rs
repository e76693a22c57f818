//! A task's score type, and the subtasks that it goes by.

use regex_lite::Regex;

use super::listing::Listing;
use super::metadata::{FILE, Metadata};
use crate::error::Result;
use crate::model::{Fold, Group, Score, Worth};
use crate::open::package::contents::PackageCase;
use crate::open::package::subtasks::{self, Subtask};
use crate::open::package::tree::Tree;
use crate::open::yaml::Yaml;

/// A subtask's points, and the numbers of its cases.
type Share = (Score, Vec<usize>);

pub fn apply(
    tree: &Tree<'_>,
    metadata: &Metadata,
    listing: &Listing,
    cases: &mut [PackageCase],
) -> Result<()> {
    let (yaml, count) = (&metadata.yaml, cases.len());
    let listed = listing.subtasks.iter();
    let mut shares: Vec<Share> =
        listed.map(|subtask| (subtask.points, subtask.cases.iter().copied().collect())).collect();
    let mut each =
        yaml.read("total_value", Yaml::score)?.unwrap_or(Score::HUNDRED).divided_by(count);
    let mut fold = if metadata.is_original && shares.len() == 1 { Fold::Sum } else { Fold::Min };
    match ["score_type", "score_type_parameters", "n_input"].map(|key| yaml.get(key)) {
        // CMS reads these keys only if all three are there.
        [Some(kind), Some(parameters), Some(_)] => match kind.text()? {
            "GroupMin" => shares = stated(parameters, count)?,
            "GroupMul" => (shares, fold) = (stated(parameters, count)?, Fold::Product),
            "Sum" => (shares, each) = (Vec::new(), parameters.score()?),
            other => return Err(kind.unsupported(&format!("the score type {other}"))),
        },
        // These two are task-maker's words.
        [Some(kind), ..] if kind.text()? == "sum" => fold = Fold::Sum,
        [Some(kind), ..] if kind.text()? == "min" => fold = Fold::Min,
        _ => {}
    }
    if shares.is_empty() {
        cases.iter_mut().for_each(|case| case.extra.worth = Some(Worth::UpTo(each)));
        return Ok(());
    }
    let subtask = |(number, (points, cases)): (usize, Share)| {
        let name = format!("subtask {number}");
        Subtask { group: Group { name, points: Some(points), fold, ..Group::default() }, cases }
    };
    let subtasks: Vec<_> = (1..).zip(shares).map(subtask).collect();
    let complain =
        |rule: &str| tree.error(if listing.inputs.is_empty() { FILE } else { listing.file }, rule);
    let is_beyond = subtasks.iter().flat_map(|subtask| &subtask.cases).any(|&case| case >= count);
    if is_beyond || subtasks::memberships(&subtasks, count).iter().any(Vec::is_empty) {
        return Err(complain(
            "each case must be in a subtask, and the subtasks must have no others",
        ));
    }
    subtasks::assign(&subtasks, cases).map_err(|rule| complain(&rule))
}

/// Each has the next so many cases, or those whose numbers of three digits start as an expression says.
fn stated(parameters: &Yaml, count: usize) -> Result<Vec<Share>> {
    let mut next = 0;
    let share = |pair: &Yaml| {
        let [points, cases, ..] = pair.items() else {
            return Err(pair.error("each subtask must be its points and its cases"));
        };
        if !cases.is_quoted()
            && let Ok(size) = cases.count()
        {
            next += size;
            return Ok((points.score()?, (next - size..next.min(count + 1)).collect()));
        }
        let expression = Regex::new(&format!("^(?:{})", cases.text()?))
            .map_err(|error| cases.error(error.to_string()))?;
        let is_meant = |number: &usize| expression.is_match(&format!("{number:03}"));
        Ok((points.score()?, (0..count).filter(is_meant).collect()))
    };
    parameters.items().iter().take(Group::MOST + 1).map(share).collect()
}
