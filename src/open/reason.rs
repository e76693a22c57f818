//! Why a file is not a case.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NoInput,
    SpareAnswer,
    Hidden,
    Companion,
    BesideCases,
    NotForSolving,
    Archive,
    Program,
    UnknownExtension,
    IgnoreSetting,
    OwnOutput,
    OtherOutput,
    ExpectedFolder,
    OtherSource,
    Stray,
    ForACommand,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoInput => "expected file without an input",
            Self::SpareAnswer => "another expected file is used",
            Self::Hidden => "hidden",
            Self::Companion => "source, document or metadata",
            Self::BesideCases => "beside the folder of inputs, and without an answer",
            Self::NotForSolving => "a package's tests of its validators, or a case's extra files",
            Self::Archive => "archive",
            Self::Program => "program",
            Self::UnknownExtension => "no layout or rule names this extension",
            Self::IgnoreSetting => "matches `ignore`",
            Self::OwnOutput => "the output folder",
            Self::OtherOutput => "in another run's output folder",
            Self::ExpectedFolder => "the expected folder",
            Self::Stray => "beside a source, with no answer, and not named as an input",
            Self::ForACommand => "no case itself, but a case's command may use it",
            Self::OtherSource => "a test of another source",
        })
    }
}
