//! The solutions that come with a package, and what it claims of each.

use super::contents::PackageCase;
use crate::build::{BuildContext, obstacle};
use crate::config::{Glob, Globs, escape_glob};
use crate::model::{Bound, Claim, Demand, Method, Need, Program, Solver, Verdict, Verdicts};
use crate::text::sort;

/// What a package claims of a solution on some cases. All the rules that cover a case apply to it.
#[derive(Clone, Default)]
pub struct Rule {
    /// A glob as it was written, and what it matches. `None` is every case.
    pub cases: Option<(String, Globs)>,
    /// With `AC`, if that is permitted.
    pub permitted: Option<Verdicts>,
    pub needs: Vec<Need>,
    pub bound: Option<Bound>,
}

/// Every verdict that a solution which compiles can earn.
pub const ANY_VERDICT: [Verdict; 7] = {
    use Verdict::*;
    [Accepted, Partial, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError]
};

impl Rule {
    /// `AC` is permitted besides. Some case must get one of `required`, unless that is empty.
    pub fn new(permitted: &[Verdict], required: &[Verdict]) -> Self {
        let need = (!required.is_empty()).then(|| Need::AnyOf(Verdicts::of(required)));
        let permitted = Some(Verdicts::of(permitted).with(Verdict::Accepted));
        Self { permitted, needs: need.into_iter().collect(), ..Self::default() }
    }

    /// The same rule, for only these `cases`, which are called `name` together.
    pub fn among<'a>(self, name: &str, cases: impl Iterator<Item = &'a PackageCase>) -> Self {
        let exact =
            |case: &PackageCase| Glob::parse(&format!("/{}", escape_glob(&case.short_name()))).ok();
        Self { cases: Some((name.to_owned(), Globs(cases.filter_map(exact).collect()))), ..self }
    }

    fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|(_, globs)| globs.matches(case))
    }
}

/// A solution of the jury's, with what `rules` claim of it on each of `cases`.
pub fn solver(name: String, program: Program, rules: &[Rule], cases: &[PackageCase]) -> Solver {
    let claim = claim_of(rules.iter().filter(|rule| rule.cases.is_none()).collect());
    let on_case = |case: &PackageCase| {
        let name = case.short_name();
        (case.path.clone(), claim_of(rules.iter().filter(|rule| rule.covers(&name)).collect()))
    };
    let other_claims = cases.iter().map(on_case).filter(|(_, other)| *other != claim).collect();
    Solver { claim, other_claims, ..Solver::new(name, Method::Program(program)).with_folder() }
}

/// Of several right solutions, the one to make answers with: one that can run here, and in C++ if possible.
pub fn quickest<'a>(
    solutions: impl Iterator<Item = &'a Solver>,
    context: BuildContext<'_>,
) -> Option<Program> {
    let rank = |solver: &&Solver| match context.languages.of_file(solver.name.as_ref()) {
        Some("cpp") => 0,
        Some("c" | "rust") => 1,
        _ => 2,
    };
    let mut solutions: Vec<_> = solutions.collect();
    sort::by_key(&mut solutions, rank);
    let mut programs = solutions.iter().filter_map(|solver| solver.program());
    let first = programs.clone().next();
    programs.find(|program| obstacle(program, context).is_none()).or(first).cloned()
}

fn claim_of(rules: Vec<&Rule>) -> Claim {
    let permitted = rules.iter().filter_map(|rule| rule.permitted).reduce(Verdicts::and);
    let permitted = permitted.unwrap_or(Verdicts::of(&ANY_VERDICT));
    let mut demands = Vec::new();
    for rule in &rules {
        let among = rule.cases.as_ref().map(|(glob, _)| glob.clone());
        let forbids_passing =
            rule.permitted.is_some_and(|listed| !listed.contains(Verdict::Accepted));
        for need in rule.needs.iter().cloned().chain(forbids_passing.then_some(Need::NeverAccepted))
        {
            demands.push(Demand { among: among.clone(), need });
        }
    }
    demands.dedup();
    let time_out = Need::AnyOf(Verdicts::of(&[Verdict::TimeLimit]));
    let implied = match permitted.contains(Verdict::TimeLimit) {
        false => Bound::Lower,
        true if demands.iter().any(|demand| demand.need == time_out) => Bound::Upper,
        true => Bound::Neither,
    };
    let bound = rules.iter().rev().find_map(|rule| rule.bound).unwrap_or(implied);
    Claim { bound, ..Claim::new(permitted.without(Verdict::Accepted), demands) }
}
