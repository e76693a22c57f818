//! How an output is to be checked.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Program;

#[derive(Clone, Debug)]
pub enum CheckerSpec {
    Comparison(Comparison),
    Program(CheckerProgram),
}

impl CheckerSpec {
    pub fn program(&self) -> Option<&Program> {
        match self {
            Self::Comparison(_) => None,
            Self::Program(checker) => Some(&checker.program),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    Tokens { tolerance: Option<f64> },
    Lines,
    Exact,
    Kattis(TokenRules),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenRules {
    pub ignores_case: bool,
    pub compares_spaces: bool,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// The `tokens` checker's reading: two integers must be the same text, and a difference of
    /// exactly the tolerance passes even where binary rounding makes it look larger.
    pub is_decimal: bool,
}

impl Tolerance {
    pub fn decimal(tolerance: f64) -> Self {
        Self { is_decimal: true, ..Self::binary(tolerance) }
    }

    pub fn binary(tolerance: f64) -> Self {
        Self { absolute: Some(tolerance), relative: Some(tolerance), is_decimal: false }
    }

    pub fn is_set(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct CheckerProgram {
    pub protocol: Protocol,
    pub program: Program,
    pub arguments: Vec<String>,
    pub time_limit: Duration,
}

/// How a checker program is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    Testlib,
    Kattis,
}
