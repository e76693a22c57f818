//! A build that is left to Cargo.
//!
//! Only Cargo knows all that its build depends on, so it is asked every time. The program that it makes
//! decides whether earlier results still hold.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{COMPILER_LIMITS, Recipe};
use crate::build::cargo::Target;
use crate::build::command::find_on_path;
use crate::build::dependencies::Dependencies;
use crate::build::search::Wanted;
use crate::build::{Built, Fingerprint, anchored, complaints};
use crate::error::{Context, Result};
use crate::exec::{Executor, Failure, Launch, Purpose};
use crate::fs::Digest;
use crate::model::{Cause, Finish, Limits};
use crate::store::Lifetime;

/// A first build compiles every dependency, several at once.
const LIMITS: Limits =
    Limits { time: Duration::from_secs(1800), memory: 16 << 30, output: 64 << 20 };

impl Recipe<'_> {
    /// The target, if it is one for Cargo. A student's manifest and build script are never run, and the
    /// user's own command for Rust is never passed over.
    pub(super) fn cargo_target(&self) -> Option<Target> {
        let is_standard_rust = self.sources.language == "rust" && self.language.reports_reads;
        let may_use_cargo = is_standard_rust
            && !self.program.build.is_hand_in
            && !self.context.cache.holds(&self.folder);
        let source = self.sources.compiled.first().filter(|_| may_use_cargo)?;
        Target::at(&self.folder.join(source)).filter(|target| target.needs_cargo)
    }

    /// `None` if the run was interrupted.
    pub(super) fn build_with_cargo(
        &self,
        target: &Target,
        executor: &mut dyn Executor,
    ) -> Result<Option<Built>> {
        let settings = Fingerprint::take(Digest::default(), target.settings_files());
        let sources =
            self.search(vec![target.root.join("src")], Wanted::Extensions(vec!["rs".to_owned()]));
        let failed = |cause, log| {
            let fingerprint = self.fingerprint.clone().and(settings.clone()).and(sources.clone());
            Ok(Some(Built::Failed { cause, fingerprint, log }))
        };
        let Some(cargo) = find_on_path("cargo") else {
            let lack = "`cargo` is not installed, and its project needs it";
            return failed(Cause::CannotBuild(lack.to_owned()), String::new());
        };
        let mut messages = Vec::new();
        let finish = match executor.run(&self.cargo_launch(cargo, target)?, None, &mut messages) {
            Ok(finish) => finish,
            Err(Failure::Stopped) => return Ok(None),
            Err(Failure::CannotStart(cause)) => {
                return failed(
                    Cause::CannotBuild(format!("cargo does not start: {cause}")),
                    String::new(),
                );
            }
            Err(_) => return failed(Cause::SupervisorLost, String::new()),
        };
        let log = String::from_utf8_lossy(&finish.stderr.to_bytes()).into_owned();
        let Some(made) = executable_in(&messages, target).filter(|_| finish.is_success()) else {
            return failed(cause_of(&finish, &log), log);
        };

        // A copy, since the user may build again while this one is being judged.
        let content = Digest::of_file(&made).or_cannot("read", &made)?;
        let entry =
            self.context.cache.folder(content.then(Digest::of(log.as_bytes())), |folder| {
                let copied = fs::copy(&made, self.binary_in(folder));
                copied
                    .and_then(|_| fs::write(folder.join(super::LOG), &log))
                    .or_cannot("write in", folder)
            })?;
        let read = Dependencies::listed_in(&made.with_extension("d"), &target.root);
        let read = Fingerprint::take(content, read.of_the_user().cloned().collect());
        Ok(Some(self.built(&entry, read.and(settings))))
    }

    fn cargo_launch(&self, cargo: PathBuf, target: &Target) -> Result<Launch> {
        // The flags of the table of languages are for a source that has no manifest.
        let own_flags = self.flags().split_off(self.language.flags.words().len());
        let subcommand = if own_flags.is_empty() { "build" } else { "rustc" };
        let kind = format!("--{}", target.kind);
        let words = [
            subcommand,
            "--release",
            "--quiet",
            "--color=never",
            "--message-format=json-render-diagnostics",
            &kind,
            &target.name,
            "--",
        ];
        let own_flags = own_flags.iter().map(|flag| anchored(flag, &self.folder).into());
        let mut environment = Vec::new();
        if self.context.cache.lifetime == Lifetime::OneRun {
            let empty = self.context.cache.folder(Digest::of(b"cargo"), |_| Ok(()))?;
            environment.push(("CARGO_TARGET_DIR".into(), empty.join("target").into()));
        }
        Ok(Launch {
            purpose: Purpose::Helping,
            program: cargo.into(),
            arguments: words.into_iter().map(OsString::from).chain(own_flags).collect(),
            folder: Some(target.root.clone().into()),
            environment,
            limits: LIMITS,
            largest_file: None,
            stderr_kept: COMPILER_LIMITS.output as usize,
            confinement: None,
        })
    }
}

/// Cargo prints one JSON object for each thing that it has built.
fn executable_in(messages: &[u8], target: &Target) -> Option<PathBuf> {
    let objects = serde_json::Deserializer::from_slice(messages).into_iter::<serde_json::Value>();
    let mut own = objects.flatten().filter(|object| object["target"]["name"] == *target.name);
    own.find_map(|object| Some(Path::new(object["executable"].as_str()?).to_owned()))
}

/// Only an error that names a place in a source is the solution's own. A download or a manifest can fail too.
fn cause_of(finish: &Finish, log: &str) -> Cause {
    let errors = complaints::first_errors(log, finish);
    let is_in_source = log.contains("could not compile") && log.contains(".rs:");
    match is_in_source && finish.exceeded.is_none() && !complaints::is_about_the_machine(log) {
        true => Cause::DoesNotCompile(errors),
        false => Cause::CannotBuild(format!("cargo has failed: {}", errors.join(" | "))),
    }
}
