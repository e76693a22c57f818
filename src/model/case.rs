//! One input, with the answer that belongs to it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Generator, GeneratorCall, Grouping, Program, Script, Terms, TokenRules, Worth};
use crate::fs::Blob;

/// A view of a case, made on demand, so that a million cases still fit in memory.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// Printable, with `/`, and distinct within a run.
    pub name: &'a str,
    /// The relative path that its output is named after.
    pub path: &'a Path,
    /// The position of its problem among those that were opened.
    pub problem: usize,
    pub input: Data<'a>,
    pub answer: Option<Blob<'a>>,
    pub extra: &'a CaseExtra,
}

#[derive(Clone, Copy)]
pub enum Data<'a> {
    Stored(Blob<'a>),
    /// It is made when the case is judged.
    Made(&'a Generator),
}

/// What a case adds to its problem. Most cases of a plain folder add nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseExtra {
    /// The solution's arguments, which it gets as they are written.
    pub arguments: Vec<String>,
    /// A folder whose content is copied into the solution's working folder.
    pub files: Option<PathBuf>,
    /// For the checker program or the interactor, after the problem's own arguments.
    pub checker_arguments: Vec<String>,
    /// In place of the problem's rules, if it compares as Kattis does.
    pub token_rules: Option<TokenRules>,
    /// The names of the validators that read it, each with its arguments. `None` means all.
    pub validators: Option<BTreeMap<String, Vec<String>>>,
    /// Each of these four is in place of the problem's.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub reference: Option<Program>,
    pub worth: Option<Worth>,
    pub grouping: Option<Arc<Grouping>>,
    /// Its package means it to be kept from those who solve the problem.
    pub is_secret: bool,
    /// An output that exists already, for a solver that only hands in outputs.
    pub ready_output: Option<PathBuf>,
    pub terms: Option<Arc<Terms>>,
}

impl CaseExtra {
    pub const NONE: &Self = &Self {
        arguments: Vec::new(),
        files: None,
        checker_arguments: Vec::new(),
        token_rules: None,
        validators: None,
        time_limit: None,
        memory_limit: None,
        reference: None,
        worth: None,
        grouping: None,
        is_secret: false,
        ready_output: None,
        terms: None,
    };

    pub fn script(&self) -> Option<&Script> {
        self.terms.as_ref()?.script.as_ref()
    }
}

impl<'a> Data<'a> {
    pub fn stored(self) -> Option<Blob<'a>> {
        match self {
            Self::Stored(blob) => Some(blob),
            Self::Made(_) => None,
        }
    }

    pub fn path(self) -> Option<PathBuf> {
        self.stored()?.path()
    }

    /// The run of a program that makes it, if one does.
    pub fn call(self) -> Option<&'a GeneratorCall> {
        match self {
            Self::Made(generator) => generator.call(),
            Self::Stored(_) => None,
        }
    }
}

impl<'a> Case<'a> {
    /// Its input and its answer, as far as they are stored.
    pub fn files(&self) -> impl Iterator<Item = Blob<'a>> + use<'a> {
        self.input.stored().into_iter().chain(self.answer)
    }

    /// Its generator and its own reference, as far as it needs them.
    pub fn makers(&self) -> impl Iterator<Item = &'a Program> + use<'a> {
        let reference = if self.answer.is_none() { self.extra.reference.as_ref() } else { None };
        self.input.call().map(|call| &call.program).into_iter().chain(reference)
    }
}
