//! A program as the user named it becomes something that can be started.
//!
//! A command is only looked up. A source goes through the table of languages and the cache.

mod access;
mod command;
mod complaints;
mod dependencies;
mod fingerprint;
mod header;
mod java;
mod language;
mod recipe;
mod runnable;
mod sources;
mod template;

use std::collections::HashMap;

pub use access::Secrets;
pub use command::{is_installed, locate, script_of};
pub use fingerprint::Fingerprint;
pub use header::{Header, PRECOMPILE, precompile};
pub use language::{Adjustment, Languages, is_crash_report};
pub use recipe::Recipe;
pub use runnable::Runnable;
pub use sources::{files_in, is_source, main_language, parts_of};
pub use template::Template;

use crate::model::{Cause, Program};
use crate::store::Cache;

/// What building needs.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub languages: &'a Languages,
    pub cache: &'a Cache,
}

/// Why a source cannot even be tried here, such as a compiler that is not installed.
pub fn obstacle(program: &Program, context: BuildContext<'_>) -> Option<String> {
    is_source(program, context.languages).then(|| Recipe::new(program, &[], context, None).err())?
}

pub enum Built {
    Ready(Box<Runnable>),
    Failed { cause: Cause, fingerprint: Fingerprint },
}

impl Built {
    pub fn fingerprint(&self) -> &Fingerprint {
        match self {
            Self::Ready(runnable) => &runnable.fingerprint,
            Self::Failed { fingerprint, .. } => fingerprint,
        }
    }
}

/// The programs of a run.
#[derive(Default)]
pub struct Programs(pub HashMap<Program, Built>);

impl Programs {
    /// `None` if the run was interrupted before it was built.
    pub fn get(&self, program: &Program) -> Option<&Built> {
        self.0.get(program)
    }

    pub fn fingerprint(&self, program: &Program) -> Option<&Fingerprint> {
        self.get(program).map(Built::fingerprint)
    }
}
