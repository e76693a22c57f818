//! One run of a compiler, and what its ending means.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::linking::linker_in;
use super::{LOG, MAIN, Recipe};
use crate::build::command::find_on_path;
use crate::build::flags::{named_paths, split_off_libraries};
use crate::build::language::Language;
use crate::build::runnable::{fixed_locale, temporary_folder};
use crate::build::sources::{functions_in, has_main};
use crate::build::{Project, complaints, files_in, java, shim};
use crate::error::{Context, Result};
use crate::exec::{Executor, Failure, Launch, Purpose};
use crate::fs::{has_extension, name_of, remove_tree, stem_of};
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

struct Compiler<'a> {
    recipe: &'a Recipe<'a>,
    build: &'a Path,
    executor: &'a mut dyn Executor,
    /// What the compiler said in the run that counts.
    log: String,
}

/// What came of trying other ways to build a student's files.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rescue {
    Built,
    /// It could be built only by guessing which of two versions of a part counts.
    InDoubt,
    None,
}

/// A run of a compiler that has failed, with its messages.
type Refusal = (Finish, String);
type Step<T> = std::result::Result<T, Failure>;

impl Compiler<'_> {
    /// Gives the cause, if `sources` cannot be built.
    fn build(&mut self, sources: &[PathBuf], spares: &[PathBuf]) -> Step<Option<Cause>> {
        let Recipe { program, language, .. } = self.recipe;
        let Some((finish, log)) = self.compile(sources, &program.build.flags)? else {
            return Ok(None);
        };
        let is_broken = matches!(finish.exit, Exit::Code(126 | 127) | Exit::Signal(_));
        let is_machines =
            finish.exceeded.is_none() && (is_broken || complaints::is_about_the_machine(&log));
        let rescue = match is_machines || finish.exceeded.is_some() {
            true => Rescue::None,
            false => self.build_otherwise(sources, spares, &log)?,
        };
        if rescue == Rescue::Built {
            return Ok(None);
        }
        let log = self.recipe.with_original_names(log, sources);
        let lines = complaints::first_errors(&log, &finish);
        self.log.clone_from(&log);
        let has_duplicates = sources.len() > 1 && complaints::is_about_duplicates(&log);
        if program.build.is_hand_in && (has_duplicates || rescue == Rescue::InDoubt) {
            let doubt = "it is not known which of the files belong together";
            return Ok(Some(Cause::CannotBuild(format!("{doubt}: {}", lines.join(" | ")))));
        }
        if let Some(line) =
            language.too_new.as_ref().and_then(|pattern| complaints::line_with(pattern, &log))
        {
            return Ok(Some(Cause::CannotBuild(format!("the compiler is too old for it: {line}"))));
        }
        if let Some(lack) = complaints::missing_library(self.recipe.missing_library(), &log) {
            return Ok(Some(Cause::CannotBuild(lack)));
        }
        if self.recipe.sources.language == Project::LANGUAGE {
            let lack = complaints::missing_command(&log);
            let fault = lack.or_else(|| {
                is_machines.then(|| format!("the build cannot work here: {}", lines.join(" | ")))
            });
            return Ok(Some(fault.map_or(Cause::DoesNotCompile(lines), Cause::CannotBuild)));
        }
        let fault =
            if is_machines { Some(lines.clone()) } else { self.complaint_about_nothing(&lines)? };
        self.log = log;
        Ok(Some(match fault {
            Some(lines) => Cause::CannotBuild(format!(
                "even an empty program does not compile: {}",
                lines.join(" | ")
            )),
            None => Cause::DoesNotCompile(lines),
        }))
    }

    /// Nothing tells which files a student built together, or how. So this tries the other likely ways:
    /// with C as C, without the files that the errors in `log` name, the first alone, and with the spares.
    fn build_otherwise(
        &mut self,
        sources: &[PathBuf],
        spares: &[PathBuf],
        log: &str,
    ) -> Step<Rescue> {
        let options = &self.recipe.program.build;
        let Some((first, others)) = sources.split_first().filter(|_| !options.sources.is_empty())
        else {
            return Ok(Rescue::None);
        };
        let (mut blamed, mut unblamed): (Vec<_>, Vec<_>) =
            others.iter().cloned().partition(|file| complaints::blames(log, &name_of(file)));
        unblamed.insert(0, first.clone());
        let text = |file: &PathBuf| self.recipe.text_of(file);
        blamed.retain(|file| unblamed.iter().all(|kept| text(kept) != text(file)));
        // Where a driver starts the program, the first file is only one of the parts.
        if !has_main(&text(first)) && self.has_stand_in(&blamed, &unblamed[..1]) {
            return Ok(Rescue::InDoubt);
        }
        if complaints::is_about_duplicates(log) && self.has_rival(first, &blamed)? {
            unblamed.truncate(1);
        } else if self.has_stand_in(&blamed, &unblamed[1..]) {
            return Ok(Rescue::InDoubt);
        }
        let ways = [
            (self.recipe.with_c_as_c(sources), self.recipe.with_c_as_c(&options.flags)),
            (unblamed, options.flags.clone()),
            (vec![first.clone()], options.flags.clone()),
            ([sources, spares].concat(), options.flags.clone()),
        ];
        let as_it_is = (sources.to_vec(), options.flags.clone());
        let mut tried = HashSet::from([&as_it_is]);
        for (files, flags) in ways.iter().filter(|way| tried.insert(way)) {
            if self.compile(files, flags)?.is_none() {
                return Ok(Rescue::Built);
            }
        }
        Ok(Rescue::None)
    }

    /// Whether one of the `kept` files defines something that one of the `blamed` does too. Without the
    /// blamed file, an old copy of it would then be judged.
    fn has_stand_in(&self, blamed: &[PathBuf], kept: &[PathBuf]) -> bool {
        let defined = |files: &[PathBuf]| -> HashSet<_> {
            let by_class = self.recipe.language.starts_at_class;
            let defined_in = |file: &PathBuf| match by_class {
                true => java::types_in(&self.recipe.text_of(file)),
                false => functions_in(&self.recipe.text_of(file)),
            };
            files.iter().flat_map(defined_in).collect()
        };
        !defined(blamed).is_disjoint(&defined(kept))
    }

    /// Whether one of the `blamed` files clashes with another part, and not with the `first`. Then they are
    /// two versions of that part, and to leave one out would be a guess.
    fn has_rival(&mut self, first: &Path, blamed: &[PathBuf]) -> Step<bool> {
        for file in blamed {
            let refusal =
                self.compile(&[first.into(), file.clone()], &self.recipe.program.build.flags)?;
            if refusal.is_none_or(|(_, log)| !complaints::is_about_duplicates(&log)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The errors for a program that does nothing, as far as they can only be the fault of the machine,
    /// the flags or a driver. `errors` are those for the real program.
    fn complaint_about_nothing(&mut self, errors: &[String]) -> Step<Option<Vec<String>>> {
        let Recipe { program, language, folder, .. } = self.recipe;
        let Some(text) = &language.empty else { return Ok(None) };
        let extension = language.extensions.first().map_or("txt", String::as_str);
        let file = self.build.join("tmp").join("Main").with_extension(extension);
        if let Err(error) = fs::write(&file, format!("{text}\n")) {
            return Ok(Some(vec![crate::error::cause(&error)]));
        }
        let mut errors_with = |flags| -> Step<_> {
            let refusal = self.compile(std::slice::from_ref(&file), flags)?;
            Ok(refusal.map(|(finish, log)| complaints::first_errors(&log, &finish)))
        };
        let with_flags = errors_with(&program.build.flags)?;
        // A driver that a flag names needs the real solution, and may have a `main` of its own.
        let has_driver =
            named_paths(&program.build.flags, folder).iter().any(|path| path.is_file());
        let first = with_flags.as_ref().and_then(|lines| lines.first());
        let is_drivers_own = first == errors.first()
            && first.is_some_and(|line| !complaints::is_about_an_absent_part(line));
        if has_driver && !is_drivers_own { errors_with(&[]) } else { Ok(with_flags) }
    }

    /// Tries the system's flags in turn, for as long as the linker refuses them.
    fn compile(&mut self, sources: &[PathBuf], own_flags: &[String]) -> Step<Option<Refusal>> {
        for system_flags in self.recipe.ways_to_link(own_flags) {
            match self.run(sources, own_flags, system_flags.words())? {
                Some((_, log)) if complaints::is_about_libraries(&log) => {}
                // The usual linker's messages are the ones that people can look up.
                Some((_, log))
                    if linker_in(system_flags).is_some() && complaints::is_from_linker(&log) => {}
                ended => return Ok(ended),
            }
        }
        self.run(sources, own_flags, &[])
    }

    fn run(
        &mut self,
        sources: &[PathBuf],
        own_flags: &[String],
        system_flags: &[String],
    ) -> Step<Option<Refusal>> {
        let Self { recipe, build, .. } = *self;
        // The classes of an earlier attempt would stand in for the sources that this one leaves out.
        for class in files_in(build).iter().filter(|file| has_extension(file, "class")) {
            let _ = fs::remove_file(build.join(class));
        }
        let precompiled = recipe.precompiled();
        let ready = precompiled.as_ref().and_then(|part| part.folder(recipe.context.cache));
        let flags = [&recipe.standard_flags(), own_flags, system_flags]
            .concat()
            .into_iter()
            .map(OsString::from);
        let flags = flags.chain(
            precompiled.iter().zip(&ready).flat_map(|(part, folder)| part.flags_to_use(folder)),
        );
        let command = recipe.compile_command(flags.collect(), own_flags, sources, build);
        let mut log = Vec::new();
        let finish =
            self.executor.run(&recipe.launch(command, build, ready.as_deref()), None, &mut log)?;
        if recipe.language.reports_reads {
            let written = fs::write(build.join("printed.d"), std::mem::take(&mut log));
            written.map_err(|error| Failure::CannotStart(crate::error::cause(&error)))?;
        }
        log.extend(finish.stderr.to_bytes());
        self.log = String::from_utf8_lossy(&log).into_owned();
        Ok((!finish.is_success()).then(|| (finish, self.log.clone())))
    }
}

impl Recipe<'_> {
    pub(super) fn compile_into(
        &self,
        build: &Path,
        executor: &mut dyn Executor,
    ) -> Result<Compiled> {
        let temporary = build.join("tmp");
        fs::create_dir(&temporary).or_cannot("write in", build)?;
        fs::create_dir_all(crate::fs::folder_of(&self.binary_in(build)))
            .or_cannot("write in", build)?;
        let all = self.lay_out_sources(&temporary).or_cannot("write in", build)?;
        let (sources, spares) = all.split_at(self.sources.compiled.len());
        let mut compiler = Compiler { recipe: self, build, executor, log: String::new() };
        let built = compiler.build(sources, spares);
        let log = self.with_original_names(compiler.log, sources);
        fs::write(build.join(LOG), log).or_cannot("write in", build)?;
        let _ = remove_tree(&temporary);
        match built {
            Ok(None) => self.find_start(build, sources),
            Ok(Some(cause)) => Ok(Compiled::Badly(cause)),
            Err(Failure::Stopped) => Ok(Compiled::Interrupted),
            Err(Failure::CannotStart(cause)) => {
                Ok(cannot_build(format!("the compiler does not start: {cause}")))
            }
            Err(_) => Ok(Compiled::Badly(Cause::SupervisorLost)),
        }
    }

    /// `given` are the paths that the compiler was given for the sources, which may be of copies.
    fn with_original_names(&self, log: String, given: &[PathBuf]) -> String {
        let names = given.iter().zip(&self.sources.compiled);
        names.fold(log, |log, (copy, original)| {
            log.replace(&*copy.to_string_lossy(), &original.to_string_lossy())
        })
    }

    /// Makes sure that what the compiler has made can be started.
    fn find_start(&self, build: &Path, sources: &[PathBuf]) -> Result<Compiled> {
        if self.language.starts_at_class {
            let options = &self.program.build;
            let is_first_known = sources.len() == 1 || !options.sources.is_empty();
            let first =
                sources.first().filter(|_| is_first_known).map(|file| stem_of(file).into_owned());
            let own = [&self.sources.compiled, &options.spare_sources].into_iter().flatten();
            let own = LazyCell::new(|| Vec::from_iter(own.map(|file| self.text_of(file))));
            let named = self.named.iter().filter(|file| has_extension(file, "java"));
            let drivers = named.filter(|file| java::is_driver(&self.text_of(file), &own));
            let drivers = drivers.map(|file| stem_of(file).into_owned());
            let preferred: Vec<_> = drivers
                .chain(options.entry.clone())
                .chain(first)
                .chain(["Main".to_owned()])
                .collect();
            match &java::main_classes(build, &preferred)[..] {
                [class] => fs::write(build.join(MAIN), class).or_cannot("write in", build)?,
                [] => {
                    let line = "no class has a method `main(String[])`".to_owned();
                    return Ok(Compiled::Badly(Cause::DoesNotCompile(vec![line])));
                }
                several => {
                    let names = several.join(" and ");
                    return Ok(cannot_build(format!(
                        "each of {names} has a `main`: call the one that starts `Main`"
                    )));
                }
            }
        }
        let options = &self.program.build;
        if self.sources.language == Project::LANGUAGE && !options.is_never_started {
            match Project::start(&self.folder, &build.join("program"), options.entry.as_deref()) {
                Ok(words) => {
                    fs::write(build.join(MAIN), words.join("\n")).or_cannot("write in", build)?
                }
                Err(cause) => return Ok(Compiled::Badly(cause)),
            }
        }
        if self.run_template().mentions("binary") && !self.binary_in(build).is_file() {
            return Ok(cannot_build("the compiler has made no {binary}".to_owned()));
        }
        Ok(Compiled::Well)
    }

    /// `words`, with more that make `g++` take the `.c` and `.C` files among them as C.
    fn with_c_as_c<W>(&self, words: &[W]) -> Vec<W>
    where
        W: AsRef<Path> + Clone + From<&'static str>,
    {
        let is_cpp = self.sources.language == "cpp" && self.language.reports_reads;
        let marked = |word: &W| match is_cpp && has_extension(word.as_ref(), "c C") {
            true => vec!["-xc".into(), word.clone(), "-xnone".into()],
            false => vec![word.clone()],
        };
        words.iter().flat_map(marked).collect()
    }

    fn compile_command(
        &self,
        flags: Vec<OsString>,
        own_flags: &[String],
        sources: &[PathBuf],
        build: &Path,
    ) -> Vec<OsString> {
        let Language { compile, run, .. } = self.language;
        let class_path = java::class_path(build, &self.flags(), &self.folder);
        // A linker takes from a library only what the files before it have asked for.
        let is_c = self.is_c_or_cpp() && compile.mentions("flags");
        let (flags, libraries) =
            if is_c { split_off_libraries(flags, &self.folder) } else { (flags, Vec::new()) };
        let mut command = compile.fill(&[
            ("flags", flags),
            ("source", sources.iter().map(OsString::from).chain(libraries).collect()),
            ("folder", vec![self.source_folder().into()]),
            ("binary", vec![self.binary_in(build).into()]),
            ("build", vec![build.into()]),
            ("classpath", vec![class_path]),
        ]);
        // The user's flags must not get lost in a command of the config's that has no place for them.
        if !compile.mentions("flags") && compile.mentions("binary") && !run.mentions("flags") {
            command.extend(own_flags.iter().map(OsString::from));
        }
        command
    }

    fn launch(
        &self,
        mut command: Vec<OsString>,
        build: &Path,
        precompiled: Option<&Path>,
    ) -> Launch {
        let temporary = OsString::from(build.join("tmp"));
        let mut environment = temporary_folder(temporary.as_ref());
        environment.push(fixed_locale());
        let confinement = self.secrets.map(|secrets| {
            environment.extend(
                ["GOCACHE", "XDG_CACHE_HOME"].map(|name| (name.to_owned(), temporary.clone())),
            );
            let mut confinement = self.confinement(secrets, &self.fingerprint, precompiled);
            // A driver that a flag names finds its headers beside it.
            let beside = self
                .named
                .iter()
                .filter(|path| path.is_file())
                .map(|file| crate::fs::folder_of(file).to_owned());
            secrets.allow_all(beside, &mut confinement);
            confinement.writable.push(build.into());
            confinement
        });
        let name = command.remove(0);
        // A relative path would be read from the compiler's own working directory.
        let path = name.to_str().and_then(find_on_path).unwrap_or(name.into());
        let compiler = shim::resolve(path, Path::new("."));
        environment.extend(compiler.environment);
        Launch {
            program: compiler.path.into(),
            purpose: Purpose::Helping,
            arguments: command,
            folder: Some(self.folder.clone().into()),
            environment,
            limits: COMPILER_LIMITS,
            largest_file: Some(1 << 30),
            stderr_kept: COMPILER_LIMITS.output as usize,
            confinement,
        }
    }
}
