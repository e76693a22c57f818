//! A seeded test suite for a built-in problem, smallest case first.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::erased::{Builtin, Detail};
use super::problem::Family;
use crate::dice::Dice;
use crate::error::{Result, error};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Size {
    /// Only cases that can be checked on paper
    Small,
    /// Mostly small cases, then middle sizes, then a full-size case of each family
    Mixed,
    /// Only cases at the statement's limits, the families in turn
    Max,
    /// Like max but ten times as large, for --relaxed
    Tenfold,
}

/// Middle sizes end here, which keeps a mixed suite small on disk.
const LARGEST_MIDDLE_SIZE: usize = 600;
/// How often a case is drawn again because the suite already has it.
const REDRAWS: u64 = 16;

/// How to make one case. Recipes are kept rather than texts, which can be 100 MB each.
pub struct Recipe {
    builtin: &'static Builtin,
    seed: u64,
    stream: u64,
    /// A family and a size, unless the case is tiny.
    shape: Option<(&'static Family, usize)>,
}

impl Recipe {
    pub fn input(&self) -> String {
        let dice = &mut Dice::new(self.seed, self.stream);
        match self.shape {
            Some((family, size)) => (family.generate)(dice, size),
            None => (self.builtin.tiny_case)(dice),
        }
    }

    /// The input and its answer.
    pub fn case(&self) -> Result<(String, String)> {
        let input = self.input();
        let relaxed = self.shape.is_some_and(|(_, size)| size > self.builtin.full_size);
        match self.builtin.solve(input.as_bytes(), relaxed, Detail::Answer) {
            Ok(answer) => Ok((input, answer)),
            Err(mistake) => Err(error!("generated a bad input: {}", mistake.rule)),
        }
    }

    /// The family of a full-size case.
    pub fn family(&self) -> Option<&'static str> {
        self.shape
            .filter(|&(_, size)| size >= self.builtin.full_size)
            .map(|(family, _)| family.name)
    }
}

/// One input for a stress test. Most are tiny, and the others grow with `size`.
pub fn draw(builtin: &'static Builtin, seed: u64, size: usize) -> String {
    let family = &builtin.families[(seed / 2) as usize % builtin.families.len()];
    let shape = (size >= Family::MIN_SIZE && seed.is_multiple_of(2))
        .then_some((family, size.min(builtin.full_size)));
    Recipe { builtin, seed, stream: 0, shape }.input()
}

pub fn default_count(builtin: &Builtin, size: Size) -> usize {
    match size {
        Size::Small | Size::Mixed => 300,
        Size::Max | Size::Tenfold => builtin.families.len(),
    }
}

pub fn plan(builtin: &'static Builtin, size: Size, count: usize, seed: u64) -> Vec<Recipe> {
    let (middle_count, full_count) = match size {
        Size::Small => (0, 0),
        Size::Mixed => (count / 5, builtin.families.len().min(count / 10)),
        Size::Max | Size::Tenfold => (0, count),
    };
    let full_size = builtin.full_size * if size == Size::Tenfold { 10 } else { 1 };
    let middle_span = (builtin.full_size / 2).min(LARGEST_MIDDLE_SIZE) - Family::MIN_SIZE;
    // Sizes grow with the square, so that most middle cases can still be read.
    let middle_size = |step: usize| {
        let step = step as u64;
        let steps = middle_count as u64;
        Family::MIN_SIZE + (middle_span as u64 * step * step / (steps * steps)) as usize
    };
    let tiny = std::iter::repeat_n(None, count - middle_count - full_count);
    let middle = builtin.families.iter().cycle().zip((1..=middle_count).map(middle_size));
    let full = builtin.families.iter().cycle().zip(std::iter::repeat_n(full_size, full_count));

    let mut seen = HashSet::new();
    let mut sized = Vec::new();
    for (index, shape) in (0..).zip(tiny.chain(middle.chain(full).map(Some))) {
        for redraw in 0..REDRAWS {
            let recipe = Recipe { builtin, seed, stream: index * REDRAWS + redraw, shape };
            let input = recipe.input();
            if seen.insert(xxh3_64(input.as_bytes())) || redraw == REDRAWS - 1 {
                sized.push((input.len(), recipe));
                break;
            }
        }
    }
    sized.sort_by_key(|&(length, _)| length);
    sized.into_iter().map(|(_, recipe)| recipe).collect()
}
