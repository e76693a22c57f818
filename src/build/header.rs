//! Compiles a large standard header ahead, which makes most C++ solutions build four times faster.
//!
//! That takes longer than several builds do. So it happens in the background after a run, unless
//! there are enough builds waiting to pay for it.

use std::ffi::OsString;
use std::fs;
use std::io::sink;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::recipe::COMPILER_LIMITS;
use crate::error::{Context, Error, Result};
use crate::exec::{self, Executor, Failure, Host, Launch, Processes, Purpose};
use crate::fs::Digest;
use crate::store::{Cache, Lifetime};

/// The argument that makes the caserun program compile the header in its next argument.
pub const PRECOMPILE: &str = concat!("--precompile-", env!("CARGO_PKG_VERSION"));

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Header {
    pub(super) name: String,
    pub(super) compiler: PathBuf,
    /// Stands for the compiler's version and its environment.
    pub(super) toolchain: String,
    pub(super) flags: Vec<String>,
}

impl Header {
    /// Whether including `name` is the first thing that `text` does. Otherwise what comes before
    /// could change its meaning.
    pub(super) fn opens(text: &[u8], name: &str) -> bool {
        let text = String::from_utf8_lossy(text);
        let mut lines = text.lines().map(|line| line.replace([' ', '\t', '\u{FEFF}'], ""));
        let directives = [format!("#include<{name}>"), format!("#include\"{name}\"")];
        let first = lines.find(|line| line.starts_with('#'));
        first.is_some_and(|line| directives.iter().any(|start| line.starts_with(start)))
    }

    fn key(&self) -> Digest {
        Digest::of_value(self)
    }

    /// The folder to put on the include path, once the header is there.
    pub fn folder(&self, cache: &Cache) -> Option<PathBuf> {
        cache.existing_folder(self.key()).ok()?
    }

    /// If the compiler refuses, the folder stays empty, so that it is not asked again.
    pub fn compile(&self, cache: &Cache, executor: &mut dyn Executor) -> Result<()> {
        let Some(_reservation) = cache.reserve(self.key()) else { return Ok(()) };
        cache.folder(self.key(), |folder| self.compile_in(folder, executor)).map(drop)
    }

    fn compile_in(&self, folder: &Path, executor: &mut dyn Executor) -> Result<()> {
        // The compiler falls back on this, if the compiled form does not suit a source.
        let stand_in = folder.join(&self.name);
        fs::create_dir_all(crate::fs::folder_of(&stand_in))
            .and_then(|()| fs::write(&stand_in, format!("#include_next <{}>\n", self.name)))
            .or_cannot("write", &stand_in)?;
        let source = folder.join("source.h");
        fs::write(&source, format!("#include <{}>\n", self.name)).or_cannot("write", &source)?;

        let compiled = stand_in.with_added_extension("gch");
        let rest =
            ["-x".into(), "c++-header".into(), source.into(), "-o".into(), compiled.clone().into()];
        let launch = Launch {
            program: self.compiler.clone().into(),
            arguments: self.flags.iter().map(OsString::from).chain(rest).collect(),
            folder: Some(folder.into()),
            environment: super::runnable::temporary_folder(folder),
            limits: COMPILER_LIMITS,
            largest_file: None,
            stderr_kept: 0,
            confinement: None,
            purpose: Purpose::Helping,
        };
        match executor.run(&launch, None, &mut sink()) {
            Ok(finish) if finish.is_success() => {}
            Err(Failure::Stopped) => return Err(Error::new("interrupted")),
            _ => _ = [stand_in, compiled].map(fs::remove_file),
        }
        Ok(())
    }

    pub fn compile_in_background(&self, host: Host<'_>) {
        let Ok(description) = serde_json::to_string(self) else { return };
        // Without it, builds are only slower.
        let _ = exec::start_in_background(
            Command::new(host.supervisor).args([PRECOMPILE, &description]),
        );
    }
}

/// The whole life of a caserun that was started with [`PRECOMPILE`].
pub fn precompile(description: &str) -> Option<()> {
    let header: Header = serde_json::from_str(description).ok()?;
    let host =
        Host { supervisor: &std::env::current_exe().ok()?, cancel: &exec::Cancel::default() };
    header.compile(&Cache::new(Lifetime::Lasting), &mut Processes::new(host)).ok()
}
