//! One run of a compiler, and what its ending means.

use std::env::consts;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{MAIN_CLASS, Recipe, binary_in};
use crate::build::command::find_on_path;
use crate::build::language::Language;
use crate::build::runnable::temporary_folder;
use crate::build::sources::LONGEST_SOURCE;
use crate::build::{Template, complaints, java};
use crate::error::{Context, Error, Result};
use crate::exec::{Executor, Failure, Launch};
use crate::fs::{Blob, remove_tree};
use crate::model::{Cause, Exit, Finish, Limits};

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 2 << 30, output: 4 << 20 };

pub enum Compiled {
    Well,
    Badly(Cause),
    Interrupted,
}

fn cannot_build(reason: String) -> Compiled {
    Compiled::Badly(Cause::CannotBuild(reason))
}

impl Recipe<'_> {
    pub(super) fn compile_into(
        &self,
        build: &Path,
        executor: &mut dyn Executor,
    ) -> Result<Compiled> {
        let temporary = build.join("tmp");
        fs::create_dir(&temporary).or_cannot("write in", build)?;
        let sources = self.lay_out_sources(&temporary).or_cannot("write in", build)?;
        let header = self.header().and_then(|header| header.folder(self.context.cache));
        let mut run = |command: Vec<OsString>| {
            let mut log = Vec::new();
            let launch = self.launch(command, build, header.as_deref());
            let finish = executor.run(&launch, None, &mut log)?;
            log.extend(finish.stderr.to_bytes());
            Ok((finish, String::from_utf8_lossy(&log).into_owned()))
        };
        let command = |system_flags: &[String]| {
            let header = header.iter().flat_map(|folder| ["-I".into(), folder.into()]);
            let flags = self.flags().into_iter().chain(system_flags.to_vec()).map(OsString::from);
            self.compile_command(flags.chain(header).collect(), &sources, build)
        };

        let mut result: std::result::Result<(Finish, String), Failure> =
            run(command(self.system_flags()));
        if result
            .as_ref()
            .is_ok_and(|(finish, log)| !finish.is_success() && complaints::is_about_libraries(log))
        {
            result = run(command(&[]));
        }
        let (finish, mut log) = match result {
            Ok(finished) => finished,
            Err(Failure::Stopped) => return Ok(Compiled::Interrupted),
            Err(Failure::CannotStart(cause)) => {
                return Ok(cannot_build(format!("the compiler does not start: {cause}")));
            }
            Err(_) => return Ok(Compiled::Badly(Cause::SupervisorLost)),
        };
        if finish.is_success() {
            let _ = remove_tree(&temporary);
            return self.find_start(build, &sources);
        }
        for (copy, original) in sources.iter().zip(&self.sources.compiled) {
            log = log.replace(&*copy.to_string_lossy(), &original.to_string_lossy());
        }
        if log.contains("No space left on device") {
            return Err(Error::new("the disk that holds the cache is full"));
        }
        let version = self.language.version.words();
        let probe =
            self.tools.iter().take(1).map(OsString::from).chain(version.iter().map(OsString::from));
        let is_broken = finish.exceeded.is_none()
            && (matches!(finish.exit, Exit::Code(126 | 127) | Exit::Signal(_))
                || complaints::is_about_the_compiler(&log)
                || (!version.is_empty()
                    && run(probe.collect()).is_ok_and(|(f, _)| !f.is_success())));
        let lines = complaints::first_errors(&log, &finish);
        Ok(match is_broken {
            true => cannot_build(format!("the compiler does not work: {}", lines.join(" | "))),
            false => Compiled::Badly(Cause::DoesNotCompile(lines)),
        })
    }

    /// Makes sure that what the compiler has made can be started.
    fn find_start(&self, build: &Path, sources: &[PathBuf]) -> Result<Compiled> {
        if self.language.starts_at_class {
            let stems =
                sources.iter().filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned()));
            let preferred = self.program.build.entry.iter().cloned();
            let preferred: Vec<_> = match sources.len() {
                1 => preferred.chain(stems).chain(["Main".to_owned()]).collect(),
                _ => preferred.chain(["Main".to_owned()]).chain(stems).collect(),
            };
            let Some(class) = java::main_class(build, &preferred) else {
                let line = "no class has a method `main(String[])`".to_owned();
                return Ok(Compiled::Badly(Cause::DoesNotCompile(vec![line])));
            };
            fs::write(build.join(MAIN_CLASS), class).or_cannot("write in", build)?;
        }
        if self.run_template().mentions("binary") && !binary_in(build).is_file() {
            return Ok(cannot_build("the compiler has made no {binary}".to_owned()));
        }
        Ok(Compiled::Well)
    }

    /// The paths to give the compiler. Where it minds a file's name or encoding, they are of copies.
    fn lay_out_sources(&self, temporary: &Path) -> std::io::Result<Vec<PathBuf>> {
        let lay_out = |(index, file): (usize, &PathBuf)| {
            let (name, text) = self.java_changes(file);
            let name = match name.or_else(|| self.name_with_known_extension(file)) {
                Some(name) => name,
                None if text.is_some() => file.file_name().unwrap_or_default().into(),
                // Otherwise it would be taken for a flag, or for a file of flags.
                None if file.to_string_lossy().starts_with(['-', '@']) => {
                    return Ok(Path::new(".").join(file));
                }
                None => return Ok(file.clone()),
            };
            let copy = temporary.join(index.to_string()).join(name);
            fs::create_dir_all(crate::fs::folder_of(&copy))?;
            match text {
                Some(text) => fs::write(&copy, text)?,
                None => crate::fs::copy(Blob::File(&self.folder.join(file)), &copy)?,
            }
            Ok(copy)
        };
        self.sources.compiled.iter().enumerate().map(lay_out).collect()
    }

    /// The name and the text that `javac` needs `file` to have, where they are not its own.
    fn java_changes(&self, file: &Path) -> (Option<PathBuf>, Option<String>) {
        if !self.language.starts_at_class {
            return (None, None);
        }
        let original = self.text_of(file);
        let is_whole = (original.len() as u64) < LONGEST_SOURCE;
        let text = java::recoded(&original, &self.flags()).filter(|_| is_whole);
        let name = java::file_name_for(text.as_ref().map_or(&original, String::as_bytes));
        (name.filter(|name| !file.ends_with(name)), text)
    }

    /// `None` if the file's own name will do.
    fn name_with_known_extension(&self, file: &Path) -> Option<PathBuf> {
        let Language { extensions, links_all, .. } = self.language;
        let is_known = extensions.iter().any(|known| file.extension() == Some(known.as_ref()));
        let extension = extensions.first().filter(|_| *links_all && !is_known)?;
        Some(Path::new("source").with_extension(extension))
    }

    /// A sanitizer's library cannot be linked statically.
    fn system_flags(&self) -> &[String] {
        let is_sanitized = self.flags().iter().any(|flag| flag.starts_with("-fsanitize"));
        let flags = self.language.system_flags.get(consts::OS).filter(|_| !is_sanitized);
        flags.map_or(&[], Template::words)
    }

    fn compile_command(
        &self,
        flags: Vec<OsString>,
        sources: &[PathBuf],
        build: &Path,
    ) -> Vec<OsString> {
        let Language { compile, run, .. } = self.language;
        let mut command = compile.fill(&[
            ("flags", flags),
            ("source", sources.iter().map(OsString::from).collect()),
            ("binary", vec![binary_in(build).into()]),
            ("build", vec![build.into()]),
        ]);
        // The user's flags must not get lost in a command of the config's that has no place for them.
        if !compile.mentions("flags") && compile.mentions("binary") && !run.mentions("flags") {
            command.extend(self.program.build.flags.iter().map(OsString::from));
        }
        command
    }

    fn launch(&self, mut command: Vec<OsString>, build: &Path, header: Option<&Path>) -> Launch {
        let temporary = OsString::from(build.join("tmp"));
        let mut environment = temporary_folder(temporary.as_ref());
        let confinement = self.secrets.map(|secrets| {
            environment.extend(
                ["GOCACHE", "XDG_CACHE_HOME"].map(|name| (name.to_owned(), temporary.clone())),
            );
            let own_folder = Some(self.folder.as_path()).filter(|f| self.context.cache.holds(f));
            let own = self.fingerprint.files().chain(own_folder).chain(header);
            let mut confinement = secrets.confinement(&self.tools, own);
            confinement.writable.push(build.into());
            confinement
        });
        let name = command.remove(0);
        Launch {
            // A relative path would be read from the compiler's own working directory.
            program: name.to_str().and_then(find_on_path).map_or(name, OsString::from),
            arguments: command,
            folder: Some(self.folder.clone().into()),
            environment,
            limits: COMPILER_LIMITS,
            largest_file: Some(1 << 30),
            confinement,
        }
    }
}
