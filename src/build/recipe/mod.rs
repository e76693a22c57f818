//! One source's way to something that can be started: found in the cache, or compiled into it.

mod cargo;
mod compiler;
mod copies;
mod linking;
mod reads;

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use self::compiler::COMPILER_LIMITS;
use self::compiler::Compiled;
use super::command::{find_on_path, named_files};
use super::dependencies::Dependencies;
use super::fingerprint::Fingerprint;
use super::flags::named_paths;
use super::language::{Language, holds};
use super::precompiled::{Part, Precompiled, opens_with};
use super::runnable::{Runnable, SourceStart, Start};
use super::sources::{LONGEST_SOURCE, Sources};
use super::template::Template;
use super::{BuildContext, Built, Secrets, java, shim};
use crate::error::{Context, Result};
use crate::exec::Executor;
use crate::fs::{Blob, Digest, Stamp, name_of, read_start, remove_tree};
use crate::model::{Cause, Program};

/// How many builds of one source, against different headers, are looked at.
const VARIANTS_TRIED: usize = 8;
/// How often a source that is saved during its build is built again.
const ATTEMPTS: usize = 3;

// These three are in an entry of the cache, beside what the compiler made.
/// What `{main}` stands for, a word on each line: the class or the command that starts the program.
const MAIN: &str = "main-class.txt";
const ERRORS: &str = "errors.txt";
const LOG: &str = "compiler.log";
/// A source with one of these uses a folder that all programs share, whatever `TMPDIR` says.
const SHARED_FOLDER_SIGNS: [&str; 11] = [
    "tmpfile(",
    "tmpnam(",
    "/tmp/",
    "\"/tmp\"",
    "'/tmp'",
    "/dev/shm",
    "sem_open(",
    "shm_open(",
    "mq_open(",
    "multiprocessing",
    "ProcessPoolExecutor",
];

/// All that is known about a build before the compiler runs.
pub struct Recipe<'a> {
    program: &'a Program,
    context: BuildContext<'a>,
    language: &'a Language,
    sources: Sources,
    /// Where the compiler runs, absolute.
    folder: PathBuf,
    /// The programs that `compile` and `run` start.
    tools: Vec<PathBuf>,
    /// What their shims would have set.
    environment: Vec<(String, OsString)>,
    /// Of the sources, the tools and the settings.
    fingerprint: Fingerprint,
    toolchain: Digest,
    /// The files and folders that its flags or the environment name.
    named: Vec<PathBuf>,
    /// `None` unless it is confined.
    secrets: Option<&'a Secrets>,
}

impl<'a> Recipe<'a> {
    /// The error says why it cannot be built here.
    pub fn new(
        program: &'a Program,
        later_arguments: &[String],
        context: BuildContext<'a>,
        secrets: Option<&'a Secrets>,
    ) -> std::result::Result<Self, String> {
        let sources = Sources::of(program, context.languages)?;
        let language = context.languages.get(&sources.language).ok_or("its language is gone")?;
        let commands = [&language.compile, &language.run].map(|command| command.words().first());
        let lack = |name| format!("`{name}` is not installed, and {} needs it", sources.language);
        let names = commands.into_iter().flatten().filter(|name| !name.contains('{'));
        let tools = names.map(|name| find_on_path(name).ok_or_else(|| lack(name)));
        let tools = tools.map(|path| path.map(|path| shim::resolve(path, Path::new("."))));
        let tools = tools.collect::<std::result::Result<Vec<_>, _>>()?;
        let environment = tools.last().map(|tool| tool.environment.clone()).unwrap_or_default();
        let tools = Vec::from_iter(tools.into_iter().map(|tool| tool.path));

        let toolchain = toolchain_digest(language)
            .then(Fingerprint::take(Digest::default(), tools.clone()).digest());
        let folder = program.path_of(".");
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        let options = &program.build;
        let words = [language.compile.words(), language.run.words()]
            .map(|command| command.get(1..).unwrap_or_default());
        let mut named = named_paths(
            &[words[0], words[1], language.flags.words(), &options.flags].concat(),
            &folder,
        );
        named.extend(language.paths_in_environment(&folder));
        let names = Vec::from_iter(sources.compiled.iter().map(|file| name_of(file)));
        let encoding = context.encoding.map(|encoding| encoding.name());
        let commands = (&language.compile, &language.run, &language.flags, &program.arguments);
        let choices = (
            &options.flags,
            options.sanitize,
            &options.entry,
            options.brings_files,
            &options.spare_sources,
            options.binary_folder,
            names,
            encoding,
        );
        let mut files: Vec<_> =
            sources.compiled.iter().map(|file| program.path_of("").join(file)).collect();
        files.retain(|file| !file.is_dir());
        files.extend(named.iter().filter(|path| path.is_file()).cloned());
        files.extend(named_files(program, later_arguments));
        let settings = Digest::of_value(&(commands, choices)).then(toolchain);
        // Other builds keep the digests that earlier releases gave them.
        let switches = [
            (options.is_under_tool, "under"),
            (options.finds_leaks, "leaks"),
            (options.is_never_started, "idle"),
        ];
        let switches = switches
            .iter()
            .filter(|(is_on, _)| *is_on)
            .map(|(_, name)| Digest::of(name.as_bytes()));
        let settings = switches.fold(settings, Digest::then);
        let fingerprint = Fingerprint::take(settings, files);
        let recipe = Self {
            program,
            context,
            language,
            sources,
            folder,
            tools,
            environment,
            fingerprint,
            toolchain,
            named,
            secrets,
        };
        let surroundings = recipe.surroundings().and(recipe.precompiled_headers()?);
        Ok(Self { fingerprint: recipe.fingerprint.and(surroundings), ..recipe })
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
        if self.cargo_target().is_some() {
            return Ok(None);
        }
        let cache = self.context.cache;
        for entry in cache.variants(self.key())?.into_iter().take(VARIANTS_TRIED) {
            let included = Dependencies::load(&entry).map(|files| self.reported(&files));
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
        let has_result = !self.run_template().mentions("binary")
            || entry.join(ERRORS).is_file()
            || self.binary_in(entry).metadata().is_ok_and(|binary| binary.len() > 0);
        let is_whole = has_result && entry.join(LOG).is_file();
        if !is_whole {
            let _ = remove_tree(entry);
        }
        is_whole
    }

    /// What is worth compiling ahead for it.
    pub fn precompiled(&self) -> Option<Precompiled> {
        let words = self.language.compile.words();
        let (part, flags) =
            match words.first().filter(|_| self.language.compile.mentions("flags"))? {
                name if name == "javac" => {
                    let for_java = words.iter().filter(|word| word.starts_with("-J"));
                    (Part::JavacClasses, for_java.cloned().collect())
                }
                _ => (Part::Header(self.header()?), self.flags()),
            };
        let (compiler, toolchain) = (self.tools.first()?.clone(), self.toolchain.to_string());
        Some(Precompiled { part, compiler, toolchain, flags })
    }

    fn header(&self) -> Option<String> {
        let name = self.language.header.clone()?;
        let texts = self.sources.compiled.iter().map(|file| self.text_of(file));
        let is_wanted = texts.into_iter().all(|text| opens_with(&text, &name));
        // These name files, which may change what the header means.
        let has_paths = self.named.iter().any(|path| path.is_file())
            || !self.searched_folders().is_empty()
            || self.flags().iter().any(|flag| flag.starts_with("-I") || flag.starts_with("-i"));
        (is_wanted && !has_paths).then_some(name)
    }

    /// `None` if the run was interrupted.
    pub fn compile(&self, executor: &mut dyn Executor) -> Result<Option<Built>> {
        if let Some(target) = self.cargo_target() {
            return self.build_with_cargo(&target, executor);
        }
        let cache = self.context.cache;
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
                Some(Cause::DoesNotCompile(lines)) if self.is_self_contained() => {
                    fs::write(draft.path().join(ERRORS), lines.join("\n"))
                        .or_cannot("write in", draft.path())?;
                }
                Some(cause) => {
                    let reported =
                        self.reported(&Dependencies::reported_in(draft.path(), &self.folder));
                    let fingerprint =
                        self.fingerprint.clone().and(reported).and(self.after_failure());
                    return Ok(Some(Built::Failed {
                        cause,
                        fingerprint,
                        log: self.log_in(draft.path()),
                    }));
                }
            }
            let mut files = Dependencies::reported_in(draft.path(), &self.folder);
            if let Some(folder) = self.precompiled().and_then(|ready| ready.folder(cache)) {
                files = files.without(&folder);
            }
            let included = self.reported(&files);
            let is_steady =
                self.fingerprint.changed_file().is_none() && !files.any_written_since(start);
            if !is_steady
                && self.fingerprint.changed_file().is_none()
                && attempts.next() < Some(ATTEMPTS)
            {
                continue;
            }
            files.save(draft.path()).or_cannot("write in", draft.path())?;
            // Nobody knows which version this is, so it is kept under a name that nobody will look for.
            let is_known = is_steady && !self.is_untraceable(&files);
            let included = if is_known { included } else { included.incomplete() };
            let entry = cache.keep(draft.path(), self.key(), included.digest())?;
            return Ok(Some(self.built(&entry, included)));
        }
    }

    fn log_in(&self, build: &Path) -> String {
        let log = (!self.language.compile.is_empty()).then(|| fs::read_to_string(build.join(LOG)));
        log.and_then(|read| read.ok()).unwrap_or_default()
    }

    fn binary_in(&self, build: &Path) -> PathBuf {
        let mut path = build.to_owned();
        path.extend(self.program.build.binary_folder);
        path.join(format!("main{}", consts::EXE_SUFFIX))
    }

    fn is_c_or_cpp(&self) -> bool {
        matches!(&*self.sources.language, "c" | "cpp")
    }

    fn source_folder(&self) -> PathBuf {
        let first = self.sources.compiled.first().map(|file| self.folder.join(file));
        first.as_deref().map_or(self.folder.clone(), |file| crate::fs::folder_of(file).to_owned())
    }

    /// The folder whose files it runs among.
    fn working_files(&self, entry: &Path) -> Option<PathBuf> {
        match self.language.builds_folder {
            true => Some(entry.join("program")),
            false => self.program.build.brings_files.then(|| self.folder.join(&self.program.name)),
        }
    }

    fn text_of(&self, file: &Path) -> Vec<u8> {
        read_start(Blob::File(&self.folder.join(file)), LONGEST_SOURCE).unwrap_or_default()
    }

    /// The pattern of a missing library, if that is no fault of the program's.
    fn missing_library(&self) -> Option<&str> {
        self.language.missing.as_deref().filter(|_| self.program.build.is_hand_in)
    }

    /// The language's own, without the user's.
    fn standard_flags(&self) -> Vec<String> {
        let sanitize =
            if self.program.build.sanitize { self.language.sanitize.words() } else { &[] };
        let has_option = self.is_c_or_cpp() || self.sources.language == "rust";
        let line_numbers =
            (self.program.build.is_under_tool && has_option).then(|| "-g".to_owned());
        let leaks = if self.program.build.finds_leaks { self.language.leaks.words() } else { &[] };
        [self.language.flags.words(), sanitize, leaks, line_numbers.as_slice()].concat()
    }

    fn flags(&self) -> Vec<String> {
        [self.standard_flags(), self.program.build.flags.clone()].concat()
    }

    fn run_template(&self) -> Template {
        match self.language.run.is_empty() {
            true => Template::new(vec!["{binary}".to_owned()]).unwrap_or_default(),
            false => self.language.run.clone(),
        }
    }

    fn built(&self, entry: &Path, included: Fingerprint) -> Built {
        let mut fingerprint = self.fingerprint.clone().and(included);
        if !self.program.build.is_hand_in && self.is_untraceable_script() {
            fingerprint = fingerprint.incomplete();
        }
        let log = self.log_in(entry);
        if let Ok(errors) = fs::read_to_string(entry.join(ERRORS)) {
            let cause = Cause::DoesNotCompile(errors.lines().map(str::to_owned).collect());
            return Built::Failed { cause, fingerprint, log };
        }
        let main = fs::read_to_string(entry.join(MAIN)).unwrap_or_default();
        let source = self.sources.compiled.iter().take(1).map(|file| self.folder.join(file).into());
        let runtime = self.language.run.words().first().filter(|name| !name.contains('{'));
        let start = SourceStart {
            command: self.run_template(),
            runtime: runtime.and(self.tools.last()).cloned(),
            values: vec![
                ("flags", self.language.flags.words().iter().map(OsString::from).collect()),
                ("source", source.collect()),
                ("folder", vec![self.source_folder().into()]),
                ("binary", vec![self.binary_in(entry).into()]),
                ("build", vec![entry.into()]),
                ("classpath", vec![java::class_path(entry, &self.flags(), &self.folder)]),
                ("main", main.split('\n').map(OsString::from).collect()),
            ],
            environment: self.language.environment.clone(),
            out_of_memory: self.language.out_of_memory.clone(),
            working_files: self.working_files(entry),
            shared_folder_sign: self.secrets.and_then(|_| {
                let texts = self.sources.compiled.iter().map(|file| self.text_of(file));
                texts.into_iter().find_map(|text| {
                    SHARED_FOLDER_SIGNS.into_iter().find(|sign| holds(&text, sign))
                })
            }),
            missing_library: self.missing_library().map(str::to_owned),
            finds_own_folder: self.script_has_any(&self.language.finds_itself),
            could_sanitize: !(self.program.build.sanitize || self.program.build.finds_leaks)
                && self.language.sanitize.words().iter().any(|flag| flag.starts_with("-fsanitize")),
        };
        let made = Some(entry).filter(|entry| self.context.cache.holds(entry));
        let confinement = self.secrets.map(|secrets| self.confinement(secrets, &fingerprint, made));
        let (program, start) = (self.program.clone(), Start::Source(start));
        let environment = self.environment.clone();
        Built::Ready(Runnable { program, start, environment, fingerprint, log, confinement }.into())
    }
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
