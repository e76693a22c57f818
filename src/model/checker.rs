//! How inputs and outputs are to be checked.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Program;

#[derive(Clone, Debug, PartialEq)]
pub enum Checker {
    Comparison(Comparison),
    Program(Box<Helper>),
    /// The solver prints its own score on standard error.
    OwnScore,
    /// The interactor or the manager has the last word.
    Interactor,
}

impl Checker {
    pub fn helper(&self) -> Option<&Helper> {
        match self {
            Self::Program(checker) => Some(checker),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    Tokens {
        tolerance: Option<f64>,
    },
    Lines,
    Exact,
    Kattis(TokenRules),
    /// Line by line, and each line by its tokens.
    Cms,
    Loose(Loose),
}

/// A comparison that lets a program print more than the answer, such as prompts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Loose {
    Ending,
    Contains,
    Numbers {
        tolerance: Option<f64>,
    },
    /// The answer is a regular expression.
    Regex,
    /// The rest are the rules of course sites, as their own code has them.
    Classroom(ClassroomRule),
    Vpl(VplRule),
}

/// GitHub Classroom drops the white space at both ends of both texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ClassroomRule {
    Exact,
    /// Anywhere, even within a word.
    Included,
}

/// Moodle's VPL. With `at_end`, anything may come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VplRule {
    /// Decimals may differ by a ten-thousandth of the expected one.
    Numbers { at_end: bool },
    /// The output ends with the answer's words, in any letter case and with any punctuation.
    Words,
    /// The output may have one more line end.
    Exact { at_end: bool },
    /// Unlike [`Loose::Regex`], it sees the white space at the ends of the output.
    Regex,
}

impl Loose {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ending => "ending",
            Self::Contains => "contains",
            Self::Numbers { .. } => "numbers",
            Self::Regex => "regex",
            Self::Classroom(_) => "GitHub Classroom's",
            Self::Vpl(_) => "VPL's",
        }
    }
}

impl Comparison {
    /// The comparison on a case that may have `rules` of its own.
    pub fn with_rules(self, rules: Option<TokenRules>) -> Self {
        rules.map_or(self, Self::Kattis)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TokenRules {
    pub ignores_case: bool,
    pub spacing: Spacing,
    pub tolerance: Tolerance,
}

/// What the white space between two tokens must have in common with the answer's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spacing {
    #[default]
    Any,
    /// The number of line ends.
    SameLines,
    Same,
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

/// A checker or an interactor.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    pub protocol: Protocol,
    pub program: Program,
    /// After those that the protocol gives it.
    pub arguments: Vec<String>,
    pub time_limit: Duration,
}

impl Helper {
    pub const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

    pub fn new(protocol: Protocol, program: Program) -> Self {
        Self { protocol, program, arguments: Vec::new(), time_limit: Self::DEFAULT_TIME_LIMIT }
    }
}

/// How a helper is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
    /// As the tools of heuristic contests: `Score = N`.
    Score,
}

/// Reads an input, and says by its exit code whether it is valid.
#[derive(Clone, Debug, PartialEq)]
pub struct Validator {
    /// What a case calls it.
    pub name: String,
    pub program: Program,
    pub valid_codes: &'static [i32],
    pub subject: Subject,
    pub environment: Vec<(String, String)>,
}

impl Validator {
    /// The name of the copy that a validator of [`Subject::InputFile`] gets. It is task-maker's.
    pub const INPUT_FILE: &str = "tm_validation_file";

    /// One that reads an input.
    pub fn new(name: impl Into<String>, program: Program, valid_codes: &'static [i32]) -> Self {
        let (subject, environment) = (Subject::Input, Vec::new());
        Self { name: name.into(), program, valid_codes, subject, environment }
    }
}

/// What a validator reads on its standard input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Input,
    /// The input, of which its working folder has a copy too.
    InputFile,
    /// It gets the input's path as its first argument.
    Answer,
}
