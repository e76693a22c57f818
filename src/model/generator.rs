//! How an input that is not stored is made.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::{BuiltinId, Program};
use crate::shape::{Shape, Size};

#[derive(Clone, Debug)]
pub enum Generator {
    Program(Box<GeneratorCall>),
    Builtin {
        problem: BuiltinId,
        seed: u64,
        size: usize,
    },
    Shape {
        shape: Arc<Shape>,
        seed: u64,
        size: Size,
    },
    /// A file as it is, as a part of a joined input.
    File(PathBuf),
    /// What each of these gives, one after the other. At most one is a program.
    Joined(Vec<Generator>),
    /// The package lists the case, but for this reason it cannot be made.
    Missing(String),
}

/// One run of a generator.
#[derive(Clone, Debug)]
pub struct GeneratorCall {
    pub program: Program,
    pub arguments: Vec<String>,
    /// The values for [`Self::SEED`] in the arguments, which are tried in turn until a run succeeds.
    pub seeds: Option<Range<u64>>,
    /// The files that it finds in its working folder, each with its name there.
    pub resources: Vec<(PathBuf, PathBuf)>,
    /// The name of its working folder, if that matters.
    pub folder_name: Option<String>,
    pub delivery: Delivery,
    /// It is a second run of the same call, which shows whether the generator repeats itself.
    pub is_repetition: bool,
}

/// Where a generator leaves the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Delivery {
    Printed,
    /// It writes many inputs as files. This one has one of these names.
    AmongFiles(Vec<String>),
    /// It prints the input, unless it writes the file `input`. It may write the file `answer` too.
    PrintedOrWritten {
        input: &'static str,
        answer: &'static str,
    },
}

impl GeneratorCall {
    pub const SEED: &str = "{seed}";

    /// A run that prints the input.
    pub fn new(program: Program, arguments: Vec<String>) -> Self {
        Self {
            program,
            arguments,
            seeds: None,
            resources: Vec::new(),
            folder_name: None,
            delivery: Delivery::Printed,
            is_repetition: false,
        }
    }

    /// The arguments of each try.
    pub fn tries(&self) -> impl Iterator<Item = Vec<String>> {
        let with_seed = |seed: u64| {
            let seed = (seed % (1 << 31)).to_string();
            self.arguments.iter().map(|word| word.replace(Self::SEED, &seed)).collect()
        };
        let unseeded = self.seeds.is_none().then(|| self.arguments.clone());
        self.seeds.clone().into_iter().flatten().map(with_seed).chain(unseeded)
    }

    /// The program's words, and then the arguments of the first try.
    pub fn words(&self) -> Vec<String> {
        self.program.words().map(str::to_owned).chain(self.tries().take(1).flatten()).collect()
    }

    pub fn may_write_answer(&self) -> bool {
        matches!(self.delivery, Delivery::PrintedOrWritten { .. })
    }
}

impl From<GeneratorCall> for Generator {
    fn from(call: GeneratorCall) -> Self {
        Self::Program(call.into())
    }
}

impl Generator {
    /// The files that go into the input, apart from a program's own.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Program(call) => call.resources.iter().map(|(_, file)| file.clone()).collect(),
            Self::File(file) => vec![file.clone()],
            Self::Joined(parts) => parts.iter().flat_map(Self::files).collect(),
            Self::Builtin { .. } | Self::Shape { .. } | Self::Missing(_) => Vec::new(),
        }
    }

    /// The run of a program that it takes, if any.
    pub fn call(&self) -> Option<&GeneratorCall> {
        match self {
            Self::Program(call) => Some(call),
            Self::Joined(parts) => parts.iter().find_map(Self::call),
            Self::Builtin { .. } | Self::Shape { .. } | Self::File(_) | Self::Missing(_) => None,
        }
    }
}
