//! A program as the user named it becomes something that can be started.
//!
//! A command is only looked up. A source goes through the table of languages and the cache.

mod access;
pub mod cargo;
mod class_file;
mod command;
mod complaints;
mod dependencies;
mod fingerprint;
mod flags;
mod java;
mod language;
mod neighbours;
mod precompiled;
mod project;
mod recipe;
mod runnable;
mod search;
mod shim;
mod sources;
mod template;

use std::collections::HashMap;
use std::path::PathBuf;

pub use access::Secrets;
pub use command::{interpreter_of, is_installed, locate, script_of};
pub use complaints::{first_errors, missing_command};
pub use fingerprint::Fingerprint;
pub use flags::{anchored, named_paths, relocated};
pub use java::is_driver;
pub use language::{Adjustment, Languages, is_crash_report, is_dependency_list, is_source_name};
pub use precompiled::{PRECOMPILE, Precompiled, precompile};
pub use project::{Project, find_shell};
pub use recipe::{COMPILER_LIMITS, Recipe};
pub use runnable::Runnable;
pub use search::files_in;
pub use sources::{has_main, is_source, main_language, time_factor_of};
pub use template::Template;

use crate::model::{Cause, Program};
use crate::store::Cache;

/// What building needs.
#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub languages: &'a Languages,
    pub cache: &'a Cache,
    /// Of sources and of names in zips that are not UTF-8, if the user has stated it.
    pub encoding: Option<&'static encoding_rs::Encoding>,
    /// The reports that the user has named, resolved. They are no part of a program.
    pub reports: &'a [PathBuf],
}

/// Why a source cannot even be tried here, such as a compiler that is not installed.
pub fn obstacle(program: &Program, context: BuildContext<'_>) -> Option<String> {
    is_source(program, context.languages).then(|| Recipe::new(program, &[], context, None).err())?
}

pub enum Built {
    Ready(Box<Runnable>),
    Failed { cause: Cause, fingerprint: Fingerprint, log: String },
}

impl Built {
    /// All that the compiler said, also if that was in an earlier run.
    pub fn log(&self) -> &str {
        match self {
            Self::Ready(runnable) => &runnable.log,
            Self::Failed { log, .. } => log,
        }
    }

    /// The compiler's warnings about a program that it has built, printable.
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::Ready(runnable) => complaints::warnings(&runnable.log),
            Self::Failed { .. } => Vec::new(),
        }
    }

    /// Whether the log holds more than the warnings or the errors that are shown of it.
    pub fn has_long_log(&self) -> bool {
        complaints::is_long(self.log())
    }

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

    /// `None` unless it has been built.
    pub fn runnable(&self, program: &Program) -> Option<&Runnable> {
        match self.get(program)? {
            Built::Ready(runnable) => Some(runnable),
            Built::Failed { .. } => None,
        }
    }

    pub fn fingerprint(&self, program: &Program) -> Option<&Fingerprint> {
        self.get(program).map(Built::fingerprint)
    }
}
