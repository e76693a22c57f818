//! The solutions that come with a package, and what it claims of each.

use super::{GENEROUS_TIME, Package, PackageCase};
use crate::config::Globs;
use crate::model::{Claim, Demand, Method, Need, Program, Solver, Verdict, Verdicts};

pub struct JurySolution {
    pub solver: Solver,
    /// All that speak of a case apply to it.
    pub rules: Vec<Rule>,
}

#[derive(Clone, Default)]
pub struct Rule {
    /// A glob as it was written, and what it matches. `None` is every case.
    pub cases: Option<(String, Globs)>,
    /// With `AC`, if that is permitted.
    pub permitted: Option<Verdicts>,
    pub needs: Vec<Need>,
    pub bound: Option<Bound>,
}

/// What the runs of a solution say about the time limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    /// They must fit well within it.
    Lower,
    /// One of them must be well over it.
    Upper,
    Neither,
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
        Self {
            permitted: Some(Verdicts::of(permitted).with(Verdict::Accepted)),
            needs: need.into_iter().collect(),
            ..Self::default()
        }
    }

    fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|(_, globs)| matches_or_is_below(globs, case))
    }
}

pub fn matches_or_is_below(globs: &Globs, path: &str) -> bool {
    let above = path.match_indices('/').map(|(at, _)| &path[..at]);
    above.chain([path]).any(|path| globs.matches(path))
}

impl JurySolution {
    pub fn new(name: String, program: Program, rules: Vec<Rule>) -> Self {
        Self { solver: Solver::new(name, Method::Program(program)), rules }
    }

    fn rules_for<'a>(&'a self, case: &PackageCase) -> impl Iterator<Item = &'a Rule> + use<'a> {
        let name = case.short_name();
        self.rules.iter().filter(move |rule| rule.covers(&name))
    }

    fn claim_on(&self, case: &PackageCase) -> Claim {
        let permitted =
            self.rules_for(case).filter_map(|rule| rule.permitted).reduce(Verdicts::and);
        let permitted = permitted.unwrap_or(Verdicts::of(&ANY_VERDICT));
        let mut demands = Vec::new();
        for rule in self.rules_for(case) {
            let among = rule.cases.as_ref().map(|(glob, _)| glob.clone());
            let forbids_passing =
                rule.permitted.is_some_and(|own| !own.contains(Verdict::Accepted));
            for need in
                rule.needs.iter().cloned().chain(forbids_passing.then_some(Need::NeverAccepted))
            {
                demands.push(Demand { among: among.clone(), need });
            }
        }
        demands.dedup();
        Claim::new(permitted.without(Verdict::Accepted), demands)
    }

    pub fn bound_on(&self, case: &PackageCase) -> Bound {
        let claim = self.claim_on(case);
        let only_time_out = Need::AnyOf(Verdicts::of(&[Verdict::TimeLimit]));
        self.rules_for(case).filter_map(|rule| rule.bound).last().unwrap_or(match claim {
            _ if !claim.permitted.contains(Verdict::TimeLimit) => Bound::Lower,
            _ if claim.demands().iter().any(|demand| demand.need == only_time_out) => Bound::Upper,
            _ => Bound::Neither,
        })
    }

    /// The solver as it is judged on `case`.
    pub fn solver_on(&self, case: &PackageCase, package: &Package) -> Solver {
        let allowance = match self.bound_on(case) {
            Bound::Lower => package.needs_time_limit().then_some(GENEROUS_TIME),
            Bound::Upper => Some(case.task.limits.time.mul_f64(package.timing.below_slow)),
            Bound::Neither => None,
        };
        Solver { claim: self.claim_on(case), allowance, ..self.solver.clone() }
    }
}
