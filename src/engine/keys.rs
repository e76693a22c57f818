//! Digests of all that decides a result, so that an old result is trusted only while it holds.

use std::collections::BTreeSet;

use super::plan::Plan;
use crate::build::{Fingerprint, Programs};
use crate::builtin;
use crate::fs::{Blob, Digest};
use crate::judge::LoadedCase;
use crate::model::{
    Case, CaseExtra, Checker, Claim, Data, Helper, Kind, Method, Problem, Program, Solver,
};
use crate::store::Keys;

/// For each problem of a job, the parts of the keys that all its cases share.
pub struct KeyMaker(Vec<ProblemKeys>);

#[derive(Clone, Default)]
struct ProblemKeys {
    /// One for each solver.
    solvers: Vec<Digest>,
    checker: Digest,
    /// Digest of the scoring rules, for a case without an extra.
    scoring: Digest,
}

/// The parts of the keys that all the solvers of a case share.
#[derive(Clone, Copy)]
pub struct CaseKeys<'a> {
    problem: &'a Problem,
    extra: &'a CaseExtra,
    solvers: &'a [Digest],
    /// Digest of what a solver is given.
    given: Digest,
    check: Digest,
    /// The same for two cases only if their scores can be compared.
    pub identity: Digest,
}

impl KeyMaker {
    pub fn new(plan: &Plan, programs: &Programs) -> Self {
        Self::with(plan, &digests_of(programs, Fingerprint::digest))
    }

    fn with(plan: &Plan, programs: &ProgramDigests<'_>) -> Self {
        let mut keys = vec![ProblemKeys::default(); plan.set.problems.len()];
        for (position, problem, solvers) in plan.problems() {
            let digests = solvers.iter().map(|solver| solver_digest(problem, solver, programs));
            keys[position] = ProblemKeys {
                solvers: digests.collect(),
                checker: checker_digest(problem, programs),
                scoring: scoring_digest(problem, CaseExtra::NONE),
            };
        }
        let own_references = plan.set.cases.listed().iter();
        let own_references =
            own_references.filter_map(|case| Some((case.problem, case.extra.reference.as_ref()?)));
        let digests = own_references.map(|(position, program)| (position, programs(program)));
        for (position, digest) in BTreeSet::from_iter(digests) {
            keys[position].checker = keys[position].checker.then(digest);
        }
        Self(keys)
    }

    /// `None` if a file cannot be read to its end, or is too large to be an input at all.
    pub fn of<'a>(&'a self, case: &LoadedCase<'a>) -> Option<CaseKeys<'a>> {
        let LoadedCase { problem, extra, .. } = *case;
        let shared = &self.0[case.position];
        if shared.solvers.is_empty() || (problem.is_parsed() && case.input.bytes.is_none()) {
            return None;
        }
        let input = case.input.digest().ok()?;
        let answer = case.answer.map(|answer| answer.digest()).transpose().ok()?;
        let (mut given, mut scoring) = (input, shared.scoring);
        let mut check = shared.checker.then(answer.unwrap_or_default());
        if extra != CaseExtra::NONE {
            let [for_solver, for_checker] = extra_digests(extra);
            (given, check) = (given.then(for_solver), check.then(for_checker));
            scoring = scoring_digest(problem, extra);
        }
        let identity = scoring.then(input);
        Some(CaseKeys { problem, extra, solvers: &shared.solvers, given, check, identity })
    }

    /// What all the shards of one run have in common, and no other run has. It reads every case.
    pub fn run_id(plan: &Plan, programs: &Programs) -> Digest {
        let programs = &digests_of(programs, Fingerprint::digest_of_known);
        let Self(keys) = Self::with(plan, programs);
        let mut parts = Vec::new();
        for (position, problem, _) in plan.problems() {
            let keys = &keys[position];
            let limits = Digest::of_value(&problem.limits);
            parts.extend(keys.solvers.iter().chain([&keys.checker, &limits]));
        }
        let of_cases = plan.of_all_shards().map(|case| {
            let claim = |solver: &'_ Solver| {
                let claim = solver.claim_on(case.path);
                Digest::of_value(&(&solver.name, claim.permitted, claim.demands()))
            };
            plan.set.solvers[case.problem]
                .iter()
                .map(claim)
                .chain([case_digest(plan, &case, programs)])
                .collect()
        });
        parts.into_iter().chain(of_cases).collect()
    }
}

/// Digest of all that any solver of `plan` is held to: the cases, the limits and the checkers.
pub fn standard_of(plan: &Plan, programs: &Programs) -> Digest {
    let programs = &digests_of(programs, Fingerprint::digest);
    let of_problem = |(_, problem, _): (_, &Problem, _)| {
        let manner = (problem.limits, problem.files(), problem.isolation, problem.passes);
        let digest = Digest::of_value(&manner).then(checker_digest(problem, programs));
        let switches = [problem.any_exit, problem.finds_leaks];
        if switches.contains(&true) { digest.then(Digest::of_value(&switches)) } else { digest }
    };
    let cases = plan.of_all_shards().map(|case| case_digest(plan, &case, programs));
    plan.problems().into_iter().map(of_problem).chain(cases).collect()
}

/// It reads the case's files, and those that go into making it.
fn case_digest(plan: &Plan, case: &Case<'_>, programs: &ProgramDigests<'_>) -> Digest {
    let names =
        (case.name, builtin::spell(&plan.problem(case).name), case.extra.grouping.as_deref());
    let arguments = case.input.call().and_then(|call| call.tries().next()).unwrap_or_default();
    let settings =
        [Digest::of_value(&(names, arguments))].into_iter().chain(extra_digests(case.extra));
    let sources = match case.input {
        Data::Made(generator) => generator.files(),
        Data::Stored(_) => Vec::new(),
    };
    let sources = (!sources.is_empty()).then(|| Fingerprint::take(Digest::default(), sources));
    let making = case.makers().map(programs).chain(sources.map(|files| files.digest_of_known()));
    settings.chain(case.files().map(content)).chain(making).collect()
}

fn content(file: Blob<'_>) -> Digest {
    file.open().and_then(Digest::of_stream).unwrap_or_default()
}

impl CaseKeys<'_> {
    /// The keys of `solver`, which is at `position`, and of which `claim` holds on this case.
    pub fn with_solver(self, position: usize, solver: &Solver, claim: &Claim) -> Keys {
        // The time allowed stands in for the time limit, so a run outlives the inferring of a limit.
        let allowed = self.problem.limits_for(self.extra, solver, claim.bound).time.as_nanos();
        let terms = allowed << 1 | u128::from(claim.is_about_messages());
        let run = self.solvers[position].then(Digest::of(&terms.to_le_bytes())).then(self.given);
        Keys { run, check: self.check }
    }
}

type ProgramDigests<'a> = dyn Fn(&Program) -> Digest + 'a;

fn digests_of(
    programs: &Programs,
    digest: fn(&Fingerprint) -> Digest,
) -> impl Fn(&Program) -> Digest {
    move |program| programs.fingerprint(program).map(digest).unwrap_or_default()
}

fn solver_digest(problem: &Problem, solver: &Solver, programs: &ProgramDigests<'_>) -> Digest {
    // Naming every field makes it a compile error to add one and forget it here. The time limit is in
    // `with_solver`, and the fields from `validators` on are in `checker_digest`.
    let Problem {
        name,
        kind,
        limits,
        limits_stderr,
        timing: _,
        relaxed,
        isolation,
        finds_leaks,
        under,
        validators: _,
        shape: _,
        reference: _,
        reference_time: _,
        checker: _,
        any_exit,
        needs_answer: _,
        passes,
        worth: _,
        grader: _,
    } = problem;
    let handed_in = match &solver.method {
        Method::Unknown(reason) => Some(reason.as_str()),
        Method::Missing => Some(""),
        Method::Builtin | Method::Program(_) | Method::ReadyOutput => None,
    };
    let limits = (limits.memory, limits.output, limits_stderr, problem.builtin_time_limit());
    let manner = (problem.files(), isolation, passes, relaxed, handed_in);
    let digest =
        Digest::of_value(&(env!("CARGO_PKG_VERSION"), builtin::spell(name), limits, manner))
            .then(solver.program().map(programs).unwrap_or_default());
    // Few solvers have these, and the others keep the digests that earlier releases gave them.
    let factor = solver.program().and_then(|program| program.time_factor);
    let more = factor
        .map(|factor| Digest::of_value(&factor))
        .into_iter()
        .chain(under.as_ref().map(programs))
        .chain(finds_leaks.then(|| Digest::of(b"leaks")))
        .chain(any_exit.then(|| Digest::of(b"any exit")));
    let digest = more.fold(digest, Digest::then);
    match kind {
        Kind::Communication(how) => digest.then(Digest::of_value(&(how.processes, how.channel))),
        Kind::Batch(_) | Kind::Interactive(_) => digest,
    }
}

fn checker_digest(problem: &Problem, programs: &ProgramDigests<'_>) -> Digest {
    let comparison = match &problem.checker {
        Checker::Comparison(comparison) => Some(comparison),
        _ => None,
    };
    let helpers = [problem.checker.helper(), problem.partner()].map(|helper| {
        helper.map(|Helper { protocol, arguments, time_limit, program: _ }| {
            (protocol, arguments, time_limit)
        })
    });
    let validators = problem.validators.iter();
    let validators = Vec::from_iter(validators.map(|each| (&each.name, each.valid_codes)));
    let is_own_score = problem.checker == Checker::OwnScore;
    let settings =
        (comparison, is_own_score, helpers, validators, problem.needs_answer, problem.worth);
    let helpers = problem.helpers().map(programs);
    let shape = problem.shape.as_ref().map(|shape| Digest::of(shape.text().as_bytes()));
    helpers.chain([Digest::of_value(&settings)]).chain(shape).collect()
}

/// Digests of what a case adds for its solvers, and of what it adds for checking them.
fn extra_digests(extra: &CaseExtra) -> [Digest; 2] {
    // A case's groups decide no result.
    let CaseExtra {
        arguments,
        files,
        checker_arguments,
        token_rules,
        validators,
        time_limit,
        memory_limit,
        reference,
        worth,
        grouping: _,
        is_secret: _,
        ready_output,
        terms,
    } = extra;
    let files = files.as_deref().map(|folder| Fingerprint::of_folder(folder).digest());
    let mut for_solver = Digest::of_value(arguments).then(files.unwrap_or_default());
    let mut for_checker = Digest::of_value(&(checker_arguments, token_rules, validators, worth));
    // Few cases have these, and the others keep the digests that earlier releases gave them.
    if time_limit.is_some() || memory_limit.is_some() {
        for_solver = for_solver.then(Digest::of_value(&(time_limit, memory_limit)));
    }
    if let Some(file) = ready_output {
        for_solver = for_solver.then(content(Blob::File(file)));
    }
    if let Some(terms) = terms {
        for_solver = for_solver.then(Fingerprint::of_terms(terms).digest());
    }
    if let Some(reference) = reference {
        for_checker = for_checker.then(Digest::of(reference.name.as_bytes()));
    }
    [for_solver, for_checker]
}

/// Digest of the scoring rules. It leaves out the programs, so that best scores outlive a new build of
/// the scorer. Users' best scores are stored under it, so it must never change.
fn scoring_digest(problem: &Problem, extra: &CaseExtra) -> Digest {
    let of_helper = |helper: &Helper| {
        (helper.protocol, [&helper.arguments[..], &extra.checker_arguments].concat())
    };
    let helpers: Vec<_> = problem.judges().map(of_helper).collect();
    let objective = extra.worth.unwrap_or(problem.worth).objective();
    Digest::of_value(&(helpers, objective, &extra.arguments, &extra.files))
}
