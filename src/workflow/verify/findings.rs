//! What a setter must look at, once the jury's solutions have run.

use std::collections::{BTreeMap, HashSet};

use crate::fs::Digest;
use crate::model::{Standing, Verdict};
use crate::open::package::{Bound, Package};
use crate::report::{Row, Tallies, Tally};
use crate::text::show;

pub struct Finding {
    pub weight: Weight,
    pub text: String,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// A claim is not met.
    Failure,
    Warning,
    NotRun,
}

impl Finding {
    pub(super) fn failure(text: String) -> Self {
        Self { weight: Weight::Failure, text, details: Vec::new() }
    }

    pub(super) fn warning(text: String) -> Self {
        Self { weight: Weight::Warning, ..Self::failure(text) }
    }
}

pub fn of(
    package: &Package,
    rows: &[Row],
    summary: &Tallies,
    identities: &[(String, Digest)],
) -> Vec<Finding> {
    let mut findings = bad_cases(rows);
    for tally in &summary.tallies {
        let own: Vec<_> = rows.iter().filter(|row| row.solver == tally.solver).collect();
        findings.extend(forbidden_verdicts(&own));
        findings.extend(summary.unmet(tally).map(Finding::failure));
        if summary.is_whole(tally) && tally.unreached() == 0 {
            findings.extend(
                weakness(tally, summary.scores(tally).verdict, &own)
                    .into_iter()
                    .chain(thin_margin(package, tally))
                    .map(Finding::warning),
            );
        }
    }
    findings.extend(package.warnings.iter().cloned().map(Finding::warning));
    let is_accepted = |tally| summary.scores(tally).verdict == Verdict::Accepted;
    if summary.is_complete() && !summary.tallies.iter().any(is_accepted) {
        findings.push(Finding::warning(
            "no solution is accepted, so nothing shows that the answers are right".to_owned(),
        ));
    }
    findings.extend(duplicates(rows, identities).into_iter().map(Finding::warning));
    findings.extend(
        package
            .not_run
            .iter()
            .map(|text| Finding { weight: Weight::NotRun, ..Finding::failure(text.clone()) }),
    );
    findings
}

/// A case that is invalid is so for every solution, and is named once.
fn bad_cases(rows: &[Row]) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let invalid =
        rows.iter().filter(|row| row.verdict == Verdict::Invalid && seen.insert(&row.case));
    invalid
        .map(|row| Finding::failure(format!("{} is invalid: {}", row.case, row.message)))
        .collect()
}

fn forbidden_verdicts(rows: &[&Row]) -> Option<Finding> {
    let mut failed = rows
        .iter()
        .filter(|row| row.standing() == Standing::Failed && row.verdict != Verdict::Invalid);
    let first = failed.next()?;
    let Row { solver, verdict, case, .. } = first;
    let text = match (verdict, failed.count()) {
        _ if first.is_about_the_build() => format!("{solver} gets {verdict}"),
        (_, 0) => format!("{solver} gets {verdict} on {case}"),
        (_, others) => format!(
            "{solver} gets {verdict} on {case}, and fails {}",
            show::counted(others, "other case")
        ),
    };
    Some(Finding { details: first.explanation(), ..Finding::failure(text) })
}

fn weakness(tally: &Tally, overall: Verdict, rows: &[&Row]) -> Option<String> {
    let caught: Vec<_> = rows.iter().filter(|row| row.verdict.is_failure()).collect();
    match caught[..] {
        _ if !tally.is_meant_to_fail() || tally.failed > 0 => None,
        [] => Some(format!("no case catches {}", tally.solver)),
        _ if overall == Verdict::Accepted => Some(format!(
            "{} fails {}, but the grader accepts it",
            tally.solver,
            show::counted(caught.len(), "case")
        )),
        [only] if rows.len() > 1 => {
            Some(format!("only one case catches {}: {}", tally.solver, only.case))
        }
        _ => None,
    }
}

fn thin_margin(package: &Package, tally: &Tally) -> Option<String> {
    let solution = package.jury.iter().find(|own| own.solver.name == tally.solver)?;
    let has_bound = |bound| package.cases.iter().all(|case| solution.bound_on(case) == bound);
    let (slowest, case) = tally.slowest.as_ref()?;
    let limit = package.time_limit();
    let ratio = slowest.div_duration_f64(limit);
    let took = format!("{} takes {} on {case}", tally.solver, show::duration(*slowest));
    let timing = package.timing;
    if has_bound(Bound::Lower) && ratio <= 1.0 && ratio * timing.above_accepted > 1.0 {
        return Some(format!(
            "{took}, and the limit should be {} times that",
            timing.above_accepted
        ));
    }
    (has_bound(Bound::Upper) && ratio > 1.0 && ratio < timing.below_slow).then(|| {
        format!(
            "{took}, which is {ratio:.2} times the limit, and should be {} times",
            timing.below_slow
        )
    })
}

/// Groups often share a case on purpose, so only those within the same groups count.
fn duplicates(rows: &[Row], identities: &[(String, Digest)]) -> Vec<String> {
    let groups: BTreeMap<_, _> = rows.iter().map(|row| (&row.case, row.group_names())).collect();
    let mut alike = BTreeMap::<_, Vec<&str>>::new();
    for (case, identity) in identities {
        alike.entry((identity, groups.get(case))).or_default().push(case);
    }
    let mut sets: Vec<_> = alike.into_values().filter(|cases| cases.len() > 1).collect();
    sets.sort();
    sets.iter().map(|cases| format!("these cases are duplicates: {}", cases.join(", "))).collect()
}
