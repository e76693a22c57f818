//! The summary of verified packages: whether each of the jury's solutions does what is claimed of it.

use std::collections::{HashMap, HashSet};

use super::limit_range::LimitRange;
use super::row::{PackageFacts, Row, Stage};
use super::summary::{Finding, Headline, Section, Severity, Summary};
use super::tables::{self, Cell, Content, Table};
use super::tallies::{Extent, Tallies};
use super::tally::Tally;
use crate::model::{Command, Need, Standing, Verdict};
use crate::text::{show, sort};

struct Verified<'a> {
    name: &'a str,
    /// A report of an older format has none.
    facts: Option<&'a PackageFacts>,
    findings: Vec<Finding>,
    /// Of the solutions alone.
    tallies: Tallies,
    result: Cell,
    limits: Option<LimitRange>,
}

pub fn summarise_claims(rows: &[Row], extent: Extent) -> Summary {
    let tallies = Tallies::of(rows, extent);
    let mut by_problem = HashMap::<_, Vec<_>>::new();
    rows.iter().for_each(|row| by_problem.entry(&row.problem).or_default().push(row));
    let problems = tallies
        .by_problem()
        .into_iter()
        .filter_map(|tallies| by_problem.remove(&tallies[0].problem));
    let packages: Vec<_> = problems.map(|rows| verified(rows, extent)).collect();
    let are_several = packages.len() > 1;
    let mut summary =
        Summary { detail: detail(&packages), ..Summary::new(Command::Verify, tallies) };
    summary.sections.extend(
        are_several.then(|| Section { tables: vec![overview(&packages)], ..Section::default() }),
    );
    if let [Verified { limits: Some(limits), .. }] = &packages[..] {
        summary.notes.push(limits.sentence());
    }
    for Verified { name, facts, mut findings, tallies, .. } in packages {
        // Most reports show the findings of all packages in one list.
        for finding in
            findings.iter_mut().filter(|found| are_several && found.severity != Severity::Error)
        {
            finding.text.insert_str(0, &format!("{name}: "));
        }
        let format = facts.map(|facts| facts.format.clone());
        let limit = facts.map(|facts| format!("time limit {}", facts.time_limit));
        let cases = show::counted(tallies.cases, "case");
        let facts: Vec<_> = [format, Some(cases), limit].into_iter().flatten().collect();
        let title = Some(format!("{name}: {}", facts.join(", ")));
        let mut section = Section { title, findings, ..Section::default() };
        if are_several { &mut section.more_tables } else { &mut section.tables }
            .push(tables::by_claim(&tallies));
        summary.sections.push(section);
    }
    summary
}

fn verified(all: Vec<&Row>, extent: Extent) -> Verified<'_> {
    let name = &all[0].problem;
    let facts: Vec<_> = all.iter().filter_map(|row| row.package.as_deref()).collect();
    let (rows, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|row| row.is_about_a_solver());
    let tallies = Tallies::of(rows.iter().copied(), extent);
    let mut findings = invalid_cases(&rows);
    for tally in &tallies.tallies {
        let of_solution: Vec<_> =
            rows.iter().copied().filter(|row| row.solver == tally.solver).collect();
        findings.extend(forbidden_verdicts(&of_solution));
        findings.extend(tallies.unmet(tally).map(|text| Finding::new(Severity::Unmet, text)));
        if tallies.has_every_result(tally) {
            let weakness = weakness(tally, tallies.scores(tally).verdict, &of_solution);
            let doubt = weakness.or_else(|| tallies.shortfall(tally));
            findings.extend(doubt.map(|text| Finding::new(Severity::Warning, text)));
        }
    }
    let is_accepted = |tally| tallies.scores(tally).verdict == Verdict::Accepted;
    let are_valid = tallies.count(Verdict::Invalid) == 0;
    let are_checked = tallies.count(Verdict::Unchecked) == 0;
    if tallies.is_complete() && are_valid && are_checked && !tallies.tallies.iter().any(is_accepted)
    {
        let doubt = "no solution is accepted, so nothing shows that the answers are right";
        findings.push(Finding::new(Severity::Warning, doubt));
    }
    findings.extend(others.iter().map(|Row { stage, case, message, details, .. }| match stage {
        Stage::Package => Finding::new(Severity::Error, message).with_details(details.clone()),
        _ => Finding::new(Severity::Unmet, format!("{case}: {message}")),
    }));
    findings.extend(unclaimed(&tallies));
    // Each shard has the facts too.
    let mut seen = HashSet::new();
    for PackageFacts { warnings, not_run, .. } in &facts {
        for (severity, texts) in [(Severity::Warning, warnings), (Severity::NotRun, not_run)] {
            let new = texts.iter().filter(|&text| seen.insert(text));
            findings.extend(new.map(|text| Finding::new(severity, text)));
        }
    }
    let rank = |severity: Severity| (severity.standing(), severity == Severity::NotRun);
    sort::by_key(&mut findings, |finding| rank(finding.severity));
    let headline = if others.is_empty() { Headline::of(&tallies) } else { Headline::Failed };
    let is_unread = others.iter().any(|row| row.stage == Stage::Package);
    let result = if is_unread { "Not verified".to_owned() } else { headline.to_string() };
    let result = Cell::toned(result, headline.standing());
    let limits = LimitRange::of(&tallies, &rows);
    Verified { name, facts: facts.first().copied(), findings, tallies, result, limits }
}

/// A misspelt folder claims nothing, and so would pass unnoticed.
fn unclaimed(all: &Tallies) -> Option<Finding> {
    let tallies = all.tallies.iter().filter(|tally| tally.claims_nothing());
    let names = Vec::from_iter(tallies.map(|tally| tally.solver.as_str())).join(", ");
    let text = format!("nothing is claimed of {names}, so any verdict passes");
    (!names.is_empty()).then(|| Finding::new(Severity::Warning, text))
}

/// A case that is invalid is so for every solution, and is named once.
fn invalid_cases(rows: &[&Row]) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let invalid =
        rows.iter().filter(|row| row.verdict == Verdict::Invalid && seen.insert(&row.case));
    let sentences = invalid.map(|row| format!("{} is invalid: {}", row.case, row.message));
    sentences.map(|text| Finding::new(Severity::Unmet, text)).collect()
}

fn forbidden_verdicts(rows: &[&Row]) -> Option<Finding> {
    let valid = rows.iter().filter(|row| row.verdict != Verdict::Invalid);
    let mut failed = valid.filter(|row| row.standing() == Standing::Failed);
    let first = failed.next()?;
    let Row { solver, verdict, case, .. } = first;
    let text = match failed.count() {
        _ if first.stage == Stage::Build => format!("{solver} gets {verdict}"),
        0 => format!("{solver} gets {verdict} on {case}"),
        count => {
            let others = show::counted(count, "other case");
            format!("{solver} gets {verdict} on {case}, and fails {others}")
        }
    };
    Some(Finding::new(Severity::Unmet, text).with_details(first.explanation()))
}

/// A sentence on a wrong solution that the cases catch barely, or not at all.
fn weakness(tally: &Tally, overall: Verdict, rows: &[&Row]) -> Option<String> {
    let caught: Vec<_> = rows.iter().filter(|row| row.verdict.is_failure()).collect();
    let solver = &tally.solver;
    match caught[..] {
        _ if !tally.is_meant_to_fail() || tally.failed > 0 => None,
        [] => Some(format!("no case catches {solver}")),
        _ if overall == Verdict::Accepted => Some(format!(
            "{solver} fails {}, but the grader accepts it",
            show::counted(caught.len(), "case")
        )),
        _ if let Some(row) = caught.iter().find(|row| is_beside_its_claim(row)) => Some(format!(
            "{solver} also gets {} on {}, which the format forbids and verifyproblem lets pass",
            row.verdict, row.case
        )),
        [only] if rows.len() > 1 => Some(format!("only one case catches {solver}: {}", only.case)),
        _ => None,
    }
}

fn is_beside_its_claim(row: &Row) -> bool {
    row.claim.demands().iter().any(
        |demand| matches!(demand.need, Need::Overall(allowed) if !allowed.contains(row.verdict)),
    )
}

fn overview(packages: &[Verified<'_>]) -> Table {
    let mut table = Table::of(packages, |package| (Some(package.name), None));
    let count = |count: usize| (count > 0).then(|| show::grouped(count));
    let title =
        if packages.iter().any(|package| package.facts.is_some()) { "package" } else { "problem" };
    table.add(title, Content::Names, &|package| Some(package.name.to_owned()));
    table.add_cells("result", Content::Words, &|package| Some(package.result.clone()));
    table.add("format", Content::Words, &|package| Some(package.facts?.format.clone()));
    table.add("cases", Content::Figures, &|package| count(package.tallies.cases));
    table.add("solutions", Content::Figures, &|package| count(package.tallies.tallies.len()));
    table.add("time limit", Content::Words, &|package| Some(package.facts?.time_limit.clone()));
    table.add("claims hold", Content::Words, &|package| {
        package.facts.and(package.limits.as_ref()).map(ToString::to_string)
    });
    table.finish()
}

fn detail(packages: &[Verified<'_>]) -> String {
    let all = || packages.iter().map(|package| &package.tallies);
    let solutions = show::counted(all().map(|tallies| tallies.tallies.len()).sum(), "solution");
    let met_in = |of: &Tallies| {
        of.tallies.iter().filter(|tally| of.is_as_claimed(tally) && !tally.claims_nothing()).count()
    };
    let met: usize = all().map(met_in).sum();
    let met = show::grouped(met);
    if !all().all(Tallies::is_complete) {
        return format!("{met} of {solutions} broke no claim on the cases that ran.");
    }
    let unclaimed = all().flat_map(|of| &of.tallies).filter(|tally| tally.claims_nothing()).count();
    let claimed = match unclaimed {
        0 => format!("{met} of {solutions} as claimed."),
        _ => format!("{met} of {solutions} as claimed, and {unclaimed} without a claim."),
    };
    match all().map(|tallies| tallies.expected(Verdict::Skipped)).sum() {
        0 => claimed,
        spared => {
            let spared = show::counted(spared, "case");
            format!("{claimed} Slow solutions were spared {spared}, which --all-cases checks too.")
        }
    }
}
