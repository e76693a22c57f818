//! Something on disk becomes tasks and cases. A source only reads.

pub mod folder;
mod reason;

use std::path::Path;

pub use reason::Reason;

use crate::config::Settings;
use crate::error::Result;
use crate::fs::Blob;
use crate::model::{Case, Tasks};

pub trait Source: Sync {
    fn tasks(&self) -> &Tasks;

    fn count(&self) -> usize;

    /// Cases are numbered from 0, in the order in which they are judged.
    fn case(&self, index: usize) -> Case<'_>;

    /// The folders that its files are in.
    fn roots(&self) -> Vec<&Path>;

    /// False if the user named one case, so that there may be others.
    fn is_whole(&self) -> bool;

    /// The files that are neither a case nor paired with one.
    fn ignored(&self) -> Vec<(Blob<'_>, Reason)>;

    /// What is allowed, but unlikely to be meant.
    fn warnings(&self) -> &[String];
}

pub fn open(settings: &Settings) -> Result<Box<dyn Source>> {
    Ok(Box::new(folder::CaseFolder::open(settings)?))
}
