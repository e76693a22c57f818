//! Tells which of a shape's bounds no test reaches.

use std::path::PathBuf;

use crate::fs::{self, Blob};
use crate::model::Problem;
use crate::shape::{Reach, Shape};
use crate::text::decode;

/// A warning, if `problem` has a shape and `inputs` leave out some of its bounds.
pub fn unreached(problem: &Problem, inputs: impl Iterator<Item = PathBuf>) -> Option<String> {
    let shape = problem.shape.as_ref()?;
    // An input that cannot be read or is invalid has a row that says so.
    let reach_of = |input: PathBuf| {
        let bytes = fs::read_start(Blob::File(&input), Shape::LARGEST_INPUT + 1).ok()?;
        shape.validate(&decode::to_utf8(&bytes)).ok()
    };
    let unreached = shape.unreached(inputs.filter_map(reach_of).reduce(Reach::and)?);
    (!unreached.is_empty())
        .then(|| format!("no test reaches these bounds: {}", unreached.join(", ")))
}
