//! One source's way to something that can be started: found in the cache, or compiled into it.

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::command::{find_on_path, named_files};
use super::dependencies::Dependencies;
use super::fingerprint::Fingerprint;
use super::header::Header;
use super::language::Language;
use super::runnable::{Runnable, SourceStart, temporary_folder};
use super::sources::{LONGEST_SOURCE, Sources};
use super::template::Template;
use super::{Built, Secrets, Workshop, complaints, java};
use crate::error::{Context, Error, Result};
use crate::exec::{Executor, Failure, Job};
use crate::fs::{Blob, Digest, Stamp, read_start, remove_tree};
use crate::model::{Cause, Exit, Finish, Limits, Program};

pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: 2 << 30, output: 4 << 20 };
/// How many builds of one source, against different headers, are looked at.
const VARIANTS_TRIED: usize = 8;
/// How often a source that is saved during its build is built again.
const ATTEMPTS: usize = 3;

/// In an entry of the cache, beside what the compiler made.
const MAIN_CLASS: &str = "main-class.txt";
const ERRORS: &str = "errors.txt";

/// All that is known about a build before the compiler runs.
pub struct Recipe<'a> {
    program: &'a Program,
    workshop: Workshop<'a>,
    language: &'a Language,
    sources: Sources,
    /// Where the compiler runs, absolute.
    folder: PathBuf,
    /// The programs that `compile` and `run` start.
    tools: Vec<PathBuf>,
    /// Of the sources, the tools and the settings.
    fingerprint: Fingerprint,
    toolchain: Digest,
    /// `None` unless it is confined.
    secrets: Option<&'a Secrets>,
}

impl<'a> Recipe<'a> {
    /// The error says why it cannot be built here.
    pub fn new(
        program: &'a Program,
        later_arguments: &[String],
        workshop: Workshop<'a>,
        secrets: Option<&'a Secrets>,
    ) -> std::result::Result<Self, String> {
        let sources = Sources::of(program, workshop.languages)?;
        let language = workshop.languages.get(&sources.language).ok_or("its language is gone")?;
        let commands = [&language.compile, &language.run].map(|command| command.words().first());
        let tools = commands.into_iter().flatten().filter(|name| !name.contains('{')).map(|name| {
            find_on_path(name).ok_or_else(|| {
                format!("`{name}` is not installed, and {} needs it", sources.language)
            })
        });
        let tools = tools.collect::<std::result::Result<Vec<_>, _>>()?;

        let toolchain = toolchain_digest(language)
            .then(Fingerprint::take(Digest::default(), tools.clone()).digest());
        let options = &program.build;
        let settings = (&language.compile, &language.run, &language.flags, &program.arguments);
        let settings =
            Digest::of_value(&(settings, &options.flags, options.sanitize, &options.entry));
        let mut files: Vec<_> =
            sources.all.iter().map(|file| program.path_of("").join(file)).collect();
        files.extend(named_files(program, later_arguments));
        let fingerprint = Fingerprint::take(settings.then(toolchain), files);
        let folder = program.path_of(".");
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        Ok(Self {
            program,
            workshop,
            language,
            sources,
            folder,
            tools,
            fingerprint,
            toolchain,
            secrets,
        })
    }

    fn key(&self) -> Digest {
        let paths = self.sources.compiled.iter().chain([&self.folder]);
        let paths = paths.map(|path| Digest::of(path.as_os_str().as_encoded_bytes()));
        let settings = Digest::of_value(&(env!("CARGO_PKG_VERSION"), self.secrets.is_some()));
        paths.chain([self.fingerprint.digest(), settings]).collect()
    }

    /// What needs no compiler: an earlier build, or a script that nothing checks.
    pub fn cached(&self) -> Result<Option<Built>> {
        if self.language.compile.is_empty() {
            return Ok(Some(self.built(&self.folder, Fingerprint::default())));
        }
        let cache = self.workshop.cache;
        for entry in cache.variants(self.key())?.into_iter().take(VARIANTS_TRIED) {
            let included = Dependencies::load(&entry).map(|files| files.fingerprint());
            if let Some(included) = included.filter(|now| entry.ends_with(now.digest().to_string()))
                && self.is_whole(&entry)
            {
                cache.note_use(&entry);
                return Ok(Some(self.built(&entry, included)));
            }
        }
        Ok(None)
    }

    fn is_whole(&self, entry: &Path) -> bool {
        let is_whole = !self.run_template().mentions("binary")
            || entry.join(ERRORS).is_file()
            || binary_in(entry).metadata().is_ok_and(|binary| binary.len() > 0);
        if !is_whole {
            let _ = remove_tree(entry);
        }
        is_whole
    }

    /// The header that is worth compiling ahead for it.
    pub fn header(&self) -> Option<Header> {
        let name =
            self.language.header.clone().filter(|_| self.language.compile.mentions("flags"))?;
        let texts = self.sources.compiled.iter().map(|file| self.text_of(file));
        let is_wanted = texts.into_iter().all(|text| Header::opens(&text, &name));
        // These name files, which may change what the header means.
        let has_paths =
            self.flags().iter().any(|flag| flag.starts_with("-I") || flag.starts_with("-i"));
        let compiler = self.tools.first().filter(|_| is_wanted && !has_paths)?.clone();
        Some(Header { name, compiler, toolchain: self.toolchain.to_string(), flags: self.flags() })
    }

    /// `None` if the run was interrupted.
    pub fn compile(&self, executor: &mut dyn Executor) -> Result<Option<Built>> {
        let cache = self.workshop.cache;
        let mut attempts = 1..;
        loop {
            let draft = cache.draft()?;
            let start = SystemTime::now();
            let failure = match self.compile_into(draft.path(), executor)? {
                Compiled::Interrupted => return Ok(None),
                Compiled::Well => None,
                Compiled::Badly(cause) => Some(cause),
            };
            match failure {
                None => {}
                // Elsewhere, a missing header may be there the next time.
                Some(Cause::DoesNotCompile(lines)) if cache.holds(&self.folder) => {
                    fs::write(draft.path().join(ERRORS), lines.join("\n"))
                        .or_cannot("write in", draft.path())?;
                }
                Some(cause) => {
                    return Ok(Some(Built::Failed {
                        cause,
                        fingerprint: self.fingerprint.clone(),
                    }));
                }
            }
            let mut files = Dependencies::reported_in(draft.path(), &self.folder);
            if let Some(folder) = self.header().and_then(|header| header.folder(cache)) {
                files = files.without(&folder);
            }
            let included = files.fingerprint();
            let is_steady =
                self.fingerprint.changed_file().is_none() && !files.any_written_since(start);
            if !is_steady
                && self.fingerprint.changed_file().is_none()
                && attempts.next() < Some(ATTEMPTS)
            {
                continue;
            }
            files.save(draft.path()).or_cannot("write in", draft.path())?;
            // Nobody knows which version this is, so it gets a name that nobody will look for.
            let variant = if is_steady { included.digest() } else { Digest::of_value(&start) };
            let entry = cache.keep(draft.path(), self.key(), variant)?;
            return Ok(Some(self.built(&entry, included.known_as(variant))));
        }
    }

    fn compile_into(&self, build: &Path, executor: &mut dyn Executor) -> Result<Compiled> {
        let temporary = build.join("tmp");
        fs::create_dir(&temporary).or_cannot("write in", build)?;
        let sources = self.lay_out_sources(&temporary).or_cannot("write in", build)?;
        let header = self.header().and_then(|header| header.folder(self.workshop.cache));
        let mut run = |command: Vec<OsString>| {
            let mut log = Vec::new();
            let job = self.job(command, build, header.as_deref());
            let finish = executor.run(&job, None, &mut log)?;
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

    /// The paths to give the compiler. Where it minds what a file is called, they are of copies.
    fn lay_out_sources(&self, temporary: &Path) -> std::io::Result<Vec<PathBuf>> {
        let lay_out = |(index, file): (usize, &PathBuf)| {
            let wanted = if self.language.starts_at_class {
                java::file_name_for(&self.text_of(file))
            } else {
                None
            };
            let is_known = |end: &std::ffi::OsStr| {
                self.language.extensions.iter().any(|known| end == &**known)
            };
            let extension = self
                .language
                .extensions
                .first()
                .filter(|_| self.language.links_all && !file.extension().is_some_and(is_known));
            let renamed = extension.map(|end| Path::new("source").with_extension(end));
            match wanted.filter(|name| !file.ends_with(name)).or(renamed) {
                Some(name) => {
                    let copy = temporary.join(index.to_string()).join(name);
                    fs::create_dir_all(crate::fs::folder_of(&copy))?;
                    crate::fs::copy(Blob::File(&self.folder.join(file)), &copy).map(|()| copy)
                }
                // Otherwise it would be taken for a flag, or for a file of flags.
                None if file.to_string_lossy().starts_with(['-', '@']) => {
                    Ok(Path::new(".").join(file))
                }
                None => Ok(file.clone()),
            }
        };
        self.sources.compiled.iter().enumerate().map(lay_out).collect()
    }

    fn text_of(&self, file: &Path) -> Vec<u8> {
        read_start(Blob::File(&self.folder.join(file)), LONGEST_SOURCE).unwrap_or_default()
    }

    fn flags(&self) -> Vec<String> {
        let options = &self.program.build;
        let sanitize = if options.sanitize { self.language.sanitize.words() } else { &[] };
        [self.language.flags.words(), sanitize, &options.flags].concat()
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

    fn job(&self, mut command: Vec<OsString>, build: &Path, header: Option<&Path>) -> Job {
        let temporary = OsString::from(build.join("tmp"));
        let mut environment = temporary_folder(temporary.as_ref());
        let confinement = self.secrets.map(|secrets| {
            environment.extend(
                ["GOCACHE", "XDG_CACHE_HOME"].map(|name| (name.to_owned(), temporary.clone())),
            );
            let own_folder = Some(self.folder.as_path()).filter(|f| self.workshop.cache.holds(f));
            let own = self.fingerprint.files().chain(own_folder).chain(header);
            let mut confinement = secrets.confinement(&self.tools, own);
            confinement.writable.push(build.into());
            confinement
        });
        let name = command.remove(0);
        Job {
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

    fn run_template(&self) -> Template {
        match self.language.run.is_empty() {
            true => Template::new(vec!["{binary}".to_owned()]).unwrap_or_default(),
            false => self.language.run.clone(),
        }
    }

    fn built(&self, entry: &Path, included: Fingerprint) -> Built {
        let fingerprint = self.fingerprint.clone().and(included);
        if let Ok(errors) = fs::read_to_string(entry.join(ERRORS)) {
            let cause = Cause::DoesNotCompile(errors.lines().map(str::to_owned).collect());
            return Built::Failed { cause, fingerprint };
        }
        let main = fs::read_to_string(entry.join(MAIN_CLASS)).unwrap_or_default();
        let source = self.sources.compiled.iter().take(1).map(|file| self.folder.join(file).into());
        let start = SourceStart {
            command: self.run_template(),
            runtime: self
                .language
                .run
                .words()
                .first()
                .filter(|name| !name.contains('{'))
                .and(self.tools.last())
                .cloned(),
            values: vec![
                ("flags", self.language.flags.words().iter().map(OsString::from).collect()),
                ("source", source.collect()),
                ("binary", vec![binary_in(entry).into()]),
                ("build", vec![entry.into()]),
                ("main", vec![main.into()]),
            ],
            out_of_memory: self.language.out_of_memory.clone(),
            could_sanitize: !self.program.build.sanitize
                && self.language.sanitize.words().iter().any(|flag| flag.starts_with("-fsanitize")),
        };
        let confinement = self.secrets.map(|secrets| {
            let made = [entry, &self.folder].into_iter().filter(|f| self.workshop.cache.holds(f));
            secrets.confinement(&self.tools, fingerprint.files().chain(made))
        });
        Built::Ready(Box::new(Runnable::source(self.program, start, fingerprint, confinement)))
    }
}

enum Compiled {
    Well,
    Badly(Cause),
    Interrupted,
}

fn cannot_build(reason: String) -> Compiled {
    Compiled::Badly(Cause::CannotBuild(reason))
}

fn binary_in(build: &Path) -> PathBuf {
    build.join(format!("main{}", consts::EXE_SUFFIX))
}

fn toolchain_digest(language: &Language) -> Digest {
    let digest = |name: &String| match name.strip_prefix('$') {
        Some(variable) => Digest::of(env::var_os(variable).unwrap_or_default().as_encoded_bytes()),
        None => {
            let path = env::home_dir().unwrap_or_default().join(name);
            Digest::of_value(&Stamp::of(&path).map(|stamp| stamp.modified))
        }
    };
    language.toolchain.iter().map(digest).collect()
}
