//! Who is to solve a problem, and what is claimed of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Program, Score, TimeFactor, Verdicts};

#[derive(Clone, Debug, PartialEq)]
pub struct Solver {
    /// Safe as a relative path.
    pub name: String,
    /// A student's number.
    pub id: String,
    /// The folder for its outputs, below the output folder. `None` is the output folder itself.
    pub folder: Option<String>,
    pub method: Method,
    pub claim: Claim,
    /// The cases, by their paths, on which the claim is a different one.
    pub other_claims: HashMap<PathBuf, Claim>,
}

#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "nearly every solver is a program")]
pub enum Method {
    Builtin,
    Program(Program),
    /// Nothing runs: each case brings an output to check, or only an input to validate.
    ReadyOutput,
    /// A student handed in nothing.
    Missing,
    /// A student handed in something, but for this reason nothing tells what to judge.
    Unknown(String),
}

impl Solver {
    pub const BUILTIN_NAME: &str = "builtin";

    pub fn new(name: impl Into<String>, method: Method) -> Self {
        let (claim, other_claims) = (Claim::default(), HashMap::new());
        Self { name: name.into(), id: String::new(), folder: None, method, claim, other_claims }
    }

    /// The same solver, with its outputs in a folder of its name.
    pub fn with_folder(self) -> Self {
        Self { folder: Some(self.name.clone()), ..self }
    }

    pub fn claim_on(&self, case: &Path) -> &Claim {
        self.other_claims.get(case).unwrap_or(&self.claim)
    }

    pub fn time_factor(&self) -> f64 {
        self.program().and_then(|program| program.time_factor).map_or(1.0, TimeFactor::to_f64)
    }

    pub fn builtin() -> Self {
        Self::new(Self::BUILTIN_NAME, Method::Builtin)
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.method {
            Method::Program(program) => Some(program),
            _ => None,
        }
    }
}

/// What is said of a solver, as far as it concerns one case. By default, that it is right.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    /// The failing verdicts that it may get.
    pub permitted: Verdicts,
    pub demands: Option<Arc<[Demand]>>,
    pub bound: Bound,
}

/// What a run of a jury's solution says about the time limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// It must fit well within the limit.
    Lower,
    /// It, or another such run of the solution, must be well over the limit.
    Upper,
    #[default]
    Neither,
}

impl Claim {
    pub fn new(permitted: Verdicts, demands: Vec<Demand>) -> Self {
        let demands = (!demands.is_empty()).then(|| demands.into());
        Self { permitted, demands, bound: Bound::Neither }
    }

    /// It may get any of `verdicts`, and must get one.
    pub fn expecting(verdicts: Verdicts) -> Self {
        let demand = (!verdicts.is_empty()).then(|| Demand::of_all(Need::AnyOf(verdicts)));
        Self::new(verdicts, demand.into_iter().collect())
    }

    pub fn is_about_messages(&self) -> bool {
        self.demands().iter().any(|demand| matches!(demand.need, Need::Message(_)))
    }

    pub fn demands(&self) -> &[Demand] {
        self.demands.as_deref().unwrap_or_default()
    }
}

/// Something that must hold of some cases together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Demand {
    /// The name of those cases, unless they are all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub among: Option<String>,
    #[serde(flatten)]
    pub need: Need,
}

impl Demand {
    pub fn of_all(need: Need) -> Self {
        Self { among: None, need }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// Some case gets one of these.
    AnyOf(Verdicts),
    /// Its verdict on the problem as a whole, which is usually its first failure, is one of these.
    Overall(Verdicts),
    /// No case is accepted.
    NeverAccepted,
    /// The checker says this of some case.
    Message(String),
    /// Both ends count.
    ScoreBetween(Score, Score),
    /// It is accepted as a whole, with another score than this best one.
    AcceptedShortOf(Option<Score>),
}
