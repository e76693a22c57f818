//! Where the inputs of a search come from.

use std::sync::Arc;

use crate::fs::{self, Blob};
use crate::model::{BuiltinId, Generator, GeneratorCall, Problem, Program};
use crate::open::Cases;
use crate::shape::{self, Purpose, Shape, Size};
use crate::text::{decode, show};

const SEEDS_FOR_EACH_SIZE: u64 = 10;
/// A shape is guessed from at most this many tests, of this many bytes together.
const SAMPLES: (usize, u64) = (30, 1 << 20);

#[derive(Clone)]
pub enum Inputs {
    Program(Box<Program>),
    Builtin(BuiltinId),
    Shape(Arc<Shape>),
    /// A shape that is guessed from the tests.
    Guess(Arc<Shape>),
    /// The calls that make a package's tests, in turn and with other seeds.
    Calls(Vec<GeneratorCall>),
}

/// What one input is made from.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub size: Size,
}

impl Draw {
    pub fn case_name(self) -> String {
        format!("seed {}", self.seed)
    }

    /// For a generator that is no shape.
    pub fn plain_size(self) -> u64 {
        match self.size {
            Size::UpTo(size) => size,
            Size::Full => Inputs::LARGEST_SIZE,
        }
    }
}

impl Inputs {
    /// Of `{size}`.
    pub const LARGEST_SIZE: u64 = 100;

    /// What the user has named, or else what `problem` brings.
    pub fn given(generator: Option<&Program>, problem: &Problem) -> Option<Self> {
        let named = generator
            .map(|program| Self::Program(program.clone().into()))
            .or(problem.shape.clone().map(Self::Shape));
        named.or(problem.builtin().map(Self::Builtin))
    }

    /// From the smallest of the stored `cases`.
    pub fn guessed(cases: &Cases) -> Option<Self> {
        let files = cases.iter().filter_map(|case| case.input.path());
        let mut files =
            Vec::from_iter(files.filter_map(|file| Some((file.metadata().ok()?.len(), file))));
        files.sort_unstable();
        let (most, mut room) = SAMPLES;
        let read = |(size, file): (u64, std::path::PathBuf)| {
            room = room.checked_sub(size)?;
            Some(decode::to_utf8(&fs::read_start(Blob::File(&file), size).ok()?).into_owned())
        };
        let samples = Vec::from_iter(
            files.into_iter().filter(|(size, _)| *size > 0).take(most).map_while(read),
        );
        let shape =
            shape::guess(&Vec::from_iter(samples.iter().map(Vec::as_slice)), Purpose::Generating)?;
        Some(Self::Guess(shape.into()))
    }

    pub fn shape(&self) -> Option<&Arc<Shape>> {
        match self {
            Self::Shape(shape) | Self::Guess(shape) => Some(shape),
            Self::Program(_) | Self::Builtin(_) | Self::Calls(_) => None,
        }
    }

    /// For a round that is this far through its search, from 0 to 1. A program's size goes by the seed, so
    /// that a seed alone repeats its round.
    pub fn draw(&self, seed: u64, progress: f64) -> Draw {
        let by_seed =
            Size::UpTo(1 + seed.saturating_sub(1) / SEEDS_FOR_EACH_SIZE % Self::LARGEST_SIZE);
        Draw { seed, size: self.shape().map_or(by_seed, |shape| shape.size_at(progress)) }
    }

    pub fn takes_size(&self) -> bool {
        matches!(self, Self::Program(program) if program.arguments.iter().any(|word| word.contains("{size}")))
    }

    pub fn generator(&self, draw: Draw) -> Generator {
        let Draw { seed, size } = draw;
        match self {
            Self::Program(program) => call_of(Program::clone(program), draw).into(),
            &Self::Builtin(problem) => {
                Generator::Builtin { problem, seed, size: draw.plain_size() as usize }
            }
            Self::Shape(shape) | Self::Guess(shape) => {
                Generator::Shape { shape: shape.clone(), seed, size }
            }
            Self::Calls(calls) => {
                with_seed(calls[(seed % calls.len() as u64) as usize].clone(), seed).into()
            }
        }
    }

    /// What has made the input of `draw`, for a sentence.
    pub fn origin(&self, draw: Draw) -> String {
        match (self, self.generator(draw).call()) {
            (_, Some(call)) => format!("`{}`", show::text(&shell_words::join(call.words()))),
            (Self::Guess(_), _) => "a guessed shape".to_owned(),
            (Self::Shape(_), _) => "the shape".to_owned(),
            _ => "the built-in generator".to_owned(),
        }
    }
}

/// The program stays the same from round to round, so that it is built once. Only its later arguments differ.
fn call_of(mut program: Program, draw: Draw) -> GeneratorCall {
    let is_template = |word: &String| word.contains("{seed}") || word.contains("{size}");
    let templates = match program.arguments.iter().position(is_template) {
        Some(first) => program.arguments.split_off(first),
        None => vec!["{seed}".to_owned()],
    };
    let fill = |word: &String| {
        word.replace("{seed}", &draw.seed.to_string())
            .replace("{size}", &draw.plain_size().to_string())
    };
    GeneratorCall::new(program, templates.iter().map(fill).collect())
}

/// testlib takes its seed from all the arguments, and Library Checker from the only one.
fn with_seed(mut call: GeneratorCall, seed: u64) -> GeneratorCall {
    let seed = seed % (1 << 30);
    match (&mut call.seeds, &mut call.arguments[..]) {
        (Some(seeds), _) => *seeds = seed..seed + 1,
        (None, [only]) if seed.is_multiple_of(2) && only.parse::<u8>().is_ok() => {
            *only = seed.to_string()
        }
        (None, _) => call.arguments.push(seed.to_string()),
    }
    call
}
