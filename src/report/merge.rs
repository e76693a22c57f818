//! Joins CSV reports into the rows that one run would have given.

use std::fs;
use std::path::Path;

use super::csv_read;
use crate::error::{Context, Error, Result};
use crate::outcome::{Row, Verdict};
use crate::text::{natural, show};

/// A row that is repeated counts once, and `SKIPPED` gives way to a result. Any other two rows for
/// one case and solver are a conflict.
pub fn read_and_merge(paths: &[impl AsRef<Path>]) -> Result<Vec<Row>> {
    let mut found = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        let rows = csv_read::parse(path, &fs::read(path).or_cannot("read the report", path)?)?;
        found.extend(rows.into_iter().map(|(row, line)| (row, (path, line))));
    }
    // The sort is stable, which keeps the solvers of a case in their order.
    found.sort_by(|(a, _), (b, _)| natural::compare(&a.case, &b.case));

    let mut merged: Vec<(Row, (&Path, u64))> = Vec::with_capacity(found.len());
    for (row, origin) in found {
        let mut same_case = merged.iter_mut().rev().take_while(|(other, _)| other.case == row.case);
        match same_case.find(|(other, _)| other.solver == row.solver) {
            None => merged.push((row, origin)),
            Some((kept, _)) if *kept == row || row.verdict == Verdict::Skipped => {}
            Some(kept) if kept.0.verdict == Verdict::Skipped => *kept = (row, origin),
            Some((_, first)) => {
                let [first, second] =
                    [*first, origin].map(|(path, line)| format!("{}:{line}", show::path(path)));
                let Row { case, solver, .. } = row;
                let message =
                    format!("{first} and {second} conflict: both have {case} with {solver}");
                return Err(Error::new(message).with_help(
                    "merge the parts of one run; `caserun diff` compares two runs".to_owned(),
                ));
            }
        }
    }
    Ok(merged.into_iter().map(|(row, _)| row).collect())
}
