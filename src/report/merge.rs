//! Joins CSV reports into the rows that one run would have given.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use super::csv_read;
use super::row::{Row, Stage};
use super::tallies::Extent;
use crate::error::{Context, Error, Result, error};
use crate::model::Verdict;
use crate::text::{natural, show, sort};

pub struct Merged {
    pub rows: Vec<Row>,
    /// Why the rows are not those of one whole run, if the reports can tell.
    pub gap: Option<String>,
}

/// A row, with the file and the line that it is from.
struct Found<'a> {
    row: Row,
    path: &'a Path,
    line: u64,
}

impl Merged {
    pub fn extent(&self) -> Extent {
        if self.gap.is_some() { Extent::SomeRows } else { Extent::AllRows }
    }

    /// Makes a case that has nothing to compare against fail, whatever its run said.
    pub fn require_expected(&mut self) {
        self.rows.iter_mut().for_each(|row| row.policy.require_expected = true);
    }
}

/// A row that is repeated counts once, and `SKIPPED` gives way to a result. Any other two rows for
/// one case and solver are a conflict.
pub fn read_and_merge(paths: &[impl AsRef<Path>]) -> Result<Merged> {
    let mut found = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let rows = csv_read::parse(path, &fs::read(path).or_cannot("read the report", path)?)?;
        found.extend(rows.into_iter().map(|(row, line)| Found { row, path, line }));
    }
    let foreign = foreign_shard(&found);
    // The sort is stable, which keeps the solvers of a case in their order.
    sort::by(&mut found, |a, b| natural::compare(&a.row.case, &b.row.case));
    // A package has its own order of cases, and a solver's verdict is that of its first failure.
    let agree = |a: &Row, b: &Row| (a.case == b.case) == (a.case_number == b.case_number);
    let is_numbered_alike = |pair: &[Found<'_>]| agree(&pair[0].row, &pair[1].row);
    let numbers: HashSet<_> = found.iter().map(|found| found.row.case_number).collect();
    let cases = found.chunk_by(|a, b| a.row.case == b.row.case).count();
    if found.windows(2).all(is_numbered_alike) && numbers.len() == cases {
        sort::by_key(&mut found, |found| found.row.case_number);
    }

    let mut merged: Vec<Found<'_>> = Vec::with_capacity(found.len());
    let mut solvers_of_case = HashMap::new();
    for new in found {
        if merged.last().is_some_and(|last| last.row.case != new.row.case) {
            solvers_of_case = HashMap::new();
        }
        let position = *solvers_of_case.entry(new.row.solver.clone()).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push(new),
            Some(kept) if kept.row == new.row || new.row.verdict == Verdict::Skipped => {}
            // Each shard tells of a package that it could not verify.
            Some(kept) if [kept.row.stage, new.row.stage] == [Stage::Package; 2] => {}
            Some(kept) if kept.row.verdict == Verdict::Skipped => *kept = new,
            Some(kept) => return Err(conflict(kept, &new)),
        }
    }
    let rows: Vec<_> = merged.into_iter().map(|found| found.row).collect();
    Ok(Merged { gap: foreign.or_else(|| missing_rows(&rows)), rows })
}

fn conflict(first: &Found<'_>, second: &Found<'_>) -> Error {
    let Row { case, solver, .. } = &first.row;
    let [first, second] =
        [first, second].map(|found| format!("{}:{}", show::path(found.path), found.line));
    error!("{first} and {second} conflict: both have {case} with {solver}")
        .with_help("merge the parts of one run; `caserun diff` compares two runs")
}

fn foreign_shard(found: &[Found<'_>]) -> Option<String> {
    let run_of = |found: &Found<'_>| {
        let (shard, id) = found.row.scope.as_ref()?.shard.clone()?;
        Some((shard.count, id, found.row.policy))
    };
    let (first, run) = found.iter().find_map(|found| Some((found, run_of(found)?)))?;
    let stranger = found.iter().find(|found| run_of(found).as_ref() != Some(&run))?;
    let [first, stranger] = [first, stranger].map(|found| show::path(found.path));
    Some(format!(
        "{stranger} is from another run than {first}: their programs, cases, settings or numbers \
         of shards differ"
    ))
}

fn missing_rows(rows: &[Row]) -> Option<String> {
    let scopes = || rows.iter().filter_map(|row| row.scope.as_deref());
    let here = rows.iter().filter(|row| row.is_about_a_solver()).count();
    let promised = scopes().map(|scope| scope.rows).max().filter(|&promised| promised > here)?;
    let counts =
        format!("the run has {}, and only {here} are here", show::counted(promised, "row"));
    let shards = || scopes().filter_map(|scope| Some(scope.shard.as_ref()?.0));
    let Some(count) = shards().next().map(|shard| shard.count) else { return Some(counts) };
    let present: HashSet<_> = shards().map(|shard| shard.number).collect();
    let absent = (1..=count).filter(|number| !present.contains(number));
    let mut names: Vec<_> = absent.take(11).map(|number| format!("{number}/{count}")).collect();
    if let Some(eleventh) = names.get_mut(10) {
        "…".clone_into(eleventh);
    }
    Some(match names.as_slice() {
        [] => counts,
        [name] => format!("shard {name} is missing: {counts}"),
        _ => format!("the shards {} are missing or empty: {counts}", names.join(", ")),
    })
}
