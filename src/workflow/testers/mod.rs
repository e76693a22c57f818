//! Tests a package's testers: gives its checker and its validators what they should accept, and what they
//! should not. All that this finds is only a warning, since some problems do allow such text.

mod probes;

use std::collections::{BTreeMap, BTreeSet};

use self::probes::{Probe, Probes};
use super::invocation::Invocation;
use super::make::Test;
use crate::config::Selection;
use crate::engine::{Job, Keep, Plan};
use crate::error::Result;
use crate::model::{Checker, Kind, Method, Problem, Score, Solver, Subject, Verdict};
use crate::open::package::{NotRun, Package, PackageCase};
use crate::open::{Input, ListedCase, ProblemSet};
use crate::report::Row;
use crate::store::{self, OutputFolder};
use crate::text::show;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    InvalidInput,
    RejectedAnswer,
    CheckerAccepts,
    CheckerFails,
    ValidatorsAccept,
    ValidatorFails,
}

pub fn check(
    invocation: &mut Invocation<'_>,
    mut problem: Problem,
    package: &Package,
    tests: &[(&PackageCase, Test)],
    output: &OutputFolder,
) -> Result<Vec<String>> {
    // An answer is no output where a solution talks, or has several passes.
    let checks_outputs = problem.interactor().is_none() && problem.passes <= Some(1);
    let checker =
        problem.checker.helper().filter(|_| checks_outputs).map(|it| it.program.name.clone());
    if checker.is_none() {
        problem.checker = Checker::Interactor;
    }
    (problem.reference, problem.grader, problem.kind) = (None, None, Kind::Batch(<_>::default()));
    problem.validators.retain(|validator| validator.subject != Subject::Answer);
    let mut warnings = drop_broken_validators(invocation, &mut problem, tests)?;
    let has_all = warnings.is_empty()
        && !package.not_run.iter().any(|part| matches!(part, NotRun::Validator(_)));

    let mut probes =
        Probes { cache: &invocation.config.cache, cases: Vec::new(), kinds: Vec::new() };
    probes.add_jury(&problem, tests);
    if checker.is_some() {
        probes.add_damaged_outputs(tests)?;
    }
    if has_all && !problem.validators.is_empty() {
        probes.add_damaged_inputs(tests)?;
    }
    let Probes { cases, kinds, .. } = probes;
    if cases.is_empty() {
        return Ok(warnings);
    }
    let mut findings = BTreeMap::<_, Vec<_>>::new();
    let validators = problem.validator_names();
    let folder = OutputFolder::claim(&store::folder_for_step(output.path(), "/testers"))?;
    let plan = plan_of(problem, cases);
    invocation.run_step(Job::new(&plan, Keep::In(&folder), invocation.config), &mut |row| {
        let (probe, case) = &kinds[row.case_number.unwrap_or_default()];
        if let Some(finding) = Finding::on(*probe, row) {
            findings.entry(finding).or_default().push((*probe, case.as_str(), row.message.clone()));
        }
    })?;
    let (checker, validators) = (checker.unwrap_or_default(), show::some_of(&validators));
    warnings.extend(
        findings.iter().map(|(finding, probes)| finding.sentence(probes, &checker, &validators)),
    );
    Ok(warnings)
}

fn plan_of(problem: Problem, cases: Vec<ListedCase>) -> Plan {
    let solver = Solver::new("testers", Method::ReadyOutput);
    Plan::selecting(ProblemSet::of_one(problem, vec![solver], cases), Selection::default())
}

/// Only a validator that no judged case has needed can turn out to be broken here.
fn drop_broken_validators(
    invocation: &mut Invocation<'_>,
    problem: &mut Problem,
    tests: &[(&PackageCase, Test)],
) -> Result<Vec<String>> {
    let listed = |(case, test): &(&PackageCase, Test)| {
        ListedCase::new(
            &case.path,
            Input::File(test.input.clone()),
            case.extra_with_all_validators().into(),
        )
    };
    let Invocation { engine, reporter, .. } = invocation;
    let plan = plan_of(problem.clone(), tests.iter().map(listed).collect());
    engine.builds.try_to_build(&plan, &mut |event| reporter.tell(event))?;
    let mut warnings = Vec::new();
    problem.validators.retain(|validator| {
        let error = engine.builds.error_of(&validator.program);
        error.map(|error| warnings.push(error.in_one_line())).is_none()
    });
    warnings.dedup();
    Ok(warnings)
}

impl Finding {
    fn on(probe: Probe, row: &Row) -> Option<Self> {
        let earns_points = row
            .mark
            .is_none_or(|mark| mark.score > Score::ZERO || mark.out_of == Some(Score::ZERO));
        match (probe, row.verdict) {
            (Probe::Jury, Verdict::Invalid) => Some(Self::InvalidInput),
            (Probe::Jury, Verdict::WrongAnswer | Verdict::Error) => Some(Self::RejectedAnswer),
            (Probe::Output(_), Verdict::Accepted | Verdict::Partial) if earns_points => {
                Some(Self::CheckerAccepts)
            }
            (Probe::Output(_), Verdict::Error) => Some(Self::CheckerFails),
            (Probe::Input(_), Verdict::Accepted) => Some(Self::ValidatorsAccept),
            (Probe::Input(_), Verdict::Error) => Some(Self::ValidatorFails),
            _ => None,
        }
    }

    /// `probes` are those with this finding, each with its case and its row's message.
    fn sentence(self, probes: &[(Probe, &str, String)], checker: &str, validators: &str) -> String {
        let damage = |(probe, ..): &(Probe, _, _)| match *probe {
            Probe::Jury => None,
            Probe::Output(damage) => Some((damage, damage.phrase("output"))),
            Probe::Input(damage) => Some((damage, damage.phrase("input"))),
        };
        let damages = BTreeSet::from_iter(probes.iter().filter_map(damage));
        let texts = Vec::from_iter(damages.into_iter().map(|(_, phrase)| phrase)).join(", ");
        let mut cases = Vec::from_iter(probes.iter().map(|(_, case, _)| case.to_string()));
        cases.dedup();
        let cases = show::some_of(&cases);
        let message = probes.first().map_or("", |(.., message)| message);
        match self {
            Self::InvalidInput => format!("these stored inputs are invalid: {cases}; {message}"),
            Self::RejectedAnswer => {
                format!(
                    "the checker {checker} does not accept the jury's answer to {cases}; {message}"
                )
            }
            Self::CheckerAccepts => {
                format!("the checker {checker} accepts {texts}; tried on {cases}")
            }
            Self::CheckerFails => {
                format!("the checker {checker} gives no verdict on {texts}; {message}")
            }
            Self::ValidatorsAccept => {
                format!("the input validation by {validators} accepts {texts}; tried on {cases}")
            }
            Self::ValidatorFails => {
                format!(
                    "the input validation by {validators} gives no verdict on {texts}; {message}"
                )
            }
        }
    }
}
