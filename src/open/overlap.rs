//! Whether the files that are laid over a solution would leave any of its code to judge.

use std::path::Path;

use super::kinds;
use crate::build::is_source_name;
use crate::fs;
use crate::model::Method;

pub enum Overlap {
    /// Some of its code stays, or it has none.
    Partial,
    /// It is headers alone, and each has a namesake. The solution's then count, since they are the work.
    Headers,
    All,
}

impl Overlap {
    pub fn of<'a>(own: impl Iterator<Item = &'a Path>, laid_over: &[&Path]) -> Self {
        let is_header = |file: &&Path| kinds::is_header(&fs::name_of(file));
        let code = Vec::from_iter(own.filter(|file| is_source_name(file) || is_header(file)));
        match code.iter().all(|file| laid_over.contains(file)) && !code.is_empty() {
            true if code.iter().all(is_header) => Self::Headers,
            true => Self::All,
            false => Self::Partial,
        }
    }

    /// For a student of whose code nothing is left. Any mark would be that of the teacher's files.
    pub fn unknown() -> Method {
        Method::Unknown(
            "each of its sources is replaced by the teacher's file of that name".to_owned(),
        )
    }
}
