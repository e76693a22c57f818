//! A program that is ready to start.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::fingerprint::Fingerprint;
use super::project::Project;
use super::template::Template;
use super::{command, complaints, language};
use crate::error::{Error, error};
use crate::exec::{Confinement, Launch, Purpose};
use crate::fs;
use crate::model::{Clipped, Exceeded, Exit, Finish, Hint, Limits, Program};
use crate::text::show;

pub(super) const NOT_A_PROGRAM: &str = "compile it, or name its interpreter as in \
    `python3 sol.py`; to run by itself, a script needs chmod +x and a #! line with a Unix line end";

/// What a runtime needs of the memory limit for itself.
const RUNTIME_MIB: u64 = 64;
/// Java takes no larger stack.
const LARGEST_STACK_KIB: u64 = 1 << 20;
/// For a runtime that stays on the stack that it starts with, which only Linux lets grow freely.
const LARGEST_MAIN_STACK_KIB: u64 = match () {
    () if cfg!(windows) => 984,
    () if cfg!(target_vendor = "apple") => 56 << 10,
    () => LARGEST_STACK_KIB,
};
/// A leak is no failure, and a finding should say where it happened.
const SANITIZER_OPTIONS: [(&str, &str); 2] =
    [("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1"), ("UBSAN_OPTIONS", "print_stacktrace=1")];

pub struct Runnable {
    /// As the user named it.
    pub(super) program: Program,
    pub(super) start: Start,
    /// What the shim of its interpreter would have set.
    pub(super) environment: Vec<(String, OsString)>,
    pub fingerprint: Fingerprint,
    /// All that its compiler said.
    pub(super) log: String,
    /// What it may read when it is confined.
    pub(super) confinement: Option<Confinement>,
}

pub(super) enum Start {
    /// With a `script`, the user has named that, and the executable is from its `#!` line.
    Command {
        executable: PathBuf,
        script: Option<PathBuf>,
    },
    Source(SourceStart),
}

pub(super) struct SourceStart {
    pub command: Template,
    /// Where the first word of the command was found, unless it is a placeholder.
    pub runtime: Option<PathBuf>,
    /// For every placeholder that does not depend on the limits.
    pub values: Vec<(&'static str, Vec<OsString>)>,
    pub environment: BTreeMap<String, String>,
    pub out_of_memory: Option<String>,
    pub could_sanitize: bool,
    pub working_files: Option<PathBuf>,
    /// If it is confined: words in its source that show it to need a folder which it may not use.
    pub shared_folder_sign: Option<&'static str>,
    /// If it is a student's: the pattern of what its runtime says when a library is missing.
    pub missing_library: Option<String>,
    /// It is a script that knows its own folder, which all its runs share.
    pub finds_own_folder: bool,
}

impl Runnable {
    /// A source never runs among the user's files.
    pub fn is_source(&self) -> bool {
        matches!(self.start, Start::Source(_))
    }

    pub fn is_hand_in(&self) -> bool {
        self.program.build.is_hand_in
    }

    pub fn is_project(&self) -> bool {
        self.program.build.language.as_deref() == Some(Project::LANGUAGE)
    }

    /// Whether it should have the leak checker, but was built by a command that may have left that out.
    pub fn may_lack_leak_checker(&self) -> bool {
        self.program.build.finds_leaks && (self.is_project() || !self.is_source())
    }

    /// Copies its sources into `folder`. A command has none.
    pub fn copy_sources(&self, folder: &Path) -> io::Result<()> {
        let path = self.program.path_of(&self.program.name);
        match &self.start {
            Start::Command { .. } => Ok(()),
            Start::Source(_) if path.is_dir() => fs::copy_tree(&path, folder),
            Start::Source(_) if self.is_hand_in() => fs::copy_tree(fs::folder_of(&path), folder),
            Start::Source(_) => fs::copy_tree(&path, &folder.join(&*fs::name_of(&path))),
        }
    }

    fn finds_own_folder(&self) -> bool {
        matches!(&self.start, Start::Source(start) if start.finds_own_folder)
    }

    pub fn may_write_beside_source(&self) -> bool {
        self.finds_own_folder() && self.confinement.is_none()
    }

    /// Why a student's script that has failed may not have found the input file of its case.
    pub fn excuse_for_files(&self) -> Option<String> {
        let excuse =
            "it may look for the case's files beside itself, and not in its working folder";
        (self.is_hand_in() && self.finds_own_folder()).then(|| excuse.to_owned())
    }

    /// Why a confined script may have crashed without saying that it was refused something.
    pub fn excuse_for_crash(&self) -> Option<String> {
        let excuse = "it finds its own folder, where only --no-confine lets it write";
        (self.confinement.is_some() && self.finds_own_folder()).then(|| excuse.to_owned())
    }

    /// The folder whose content is copied into its working folder.
    pub fn working_files(&self) -> Option<&Path> {
        let Start::Source(start) = &self.start else { return None };
        start.working_files.as_deref()
    }

    /// Why a run that has failed may be the machine's fault, or that of confinement.
    pub fn excuse(&self, stderr: &[u8], is_confined: bool) -> Option<String> {
        let line_with = |signs: &[&str]| {
            let mut lines = stderr.split(|&byte| byte == b'\n');
            lines.find(|line| signs.iter().any(|sign| language::holds(line, sign))).map(show::line)
        };
        let full_disk =
            line_with(&complaints::FULL_DISK).map(|line| format!("the disk is full: {line}"));
        let refusal =
            line_with(&["Permission denied", "AccessDenied", "EACCES", "Operation not permitted"]);
        let source = match &self.start {
            Start::Source(start) => Some(start),
            Start::Command { .. } => None,
        };
        let sign = source
            .and_then(|start| start.shared_folder_sign)
            .map(|sign| format!("its source has `{sign}`"));
        let confined = refusal.or(sign).filter(|_| is_confined).map(|sign| {
            format!("confinement may have made it fail, and --no-confine lifts that: {sign}")
        });
        let pattern = source.and_then(|start| start.missing_library.as_deref());
        let lack = || complaints::missing_library(pattern, &String::from_utf8_lossy(stderr));
        let or_hidden =
            if is_confined { ", unless confinement hides it: see --no-confine" } else { "" };
        full_disk.or(confined).or_else(|| Some(lack()? + or_hidden))
    }

    /// Runs in `private` if that is given, and otherwise where the user named it.
    pub fn launch(
        &self,
        more_arguments: Vec<OsString>,
        limits: Limits,
        private: Option<&Path>,
    ) -> Launch {
        let mut words = match &self.start {
            Start::Command { executable, script } => {
                [executable].into_iter().chain(script).map(OsString::from).collect()
            }
            Start::Source(start) => start.words(&limits),
        };
        // The command of a project names files from its own folder. Windows looks for a program from caserun's.
        if let Some(built) = self
            .working_files()
            .filter(|_| self.is_project() && (private.is_none() || cfg!(windows)))
        {
            let own_files = words.iter_mut().filter(|word| built.join(word).is_file());
            own_files.for_each(|word| *word = built.join(&word).into());
        }
        let arguments = self.program.arguments.iter().map(OsString::from).chain(more_arguments);
        words.extend(arguments.map(|word| match word.to_str().filter(|_| private.is_some()) {
            Some(text) => command::with_absolute_paths(&self.program, text, &self.fingerprint),
            None => word,
        }));
        let mut environment = self.environment.clone();
        if let Some(private) = private {
            environment.extend(temporary_folder(private));
            environment.extend(
                command::search_path(&self.program, &self.environment)
                    .filter(|_| !self.is_source()),
            );
        }
        environment.extend(self.is_source().then(fixed_locale));
        let mut defaults =
            Vec::from_iter(SANITIZER_OPTIONS.into_iter().filter(|_| self.program.build.sanitize));
        if let Start::Source(start) = &self.start {
            defaults.extend(start.environment.iter().map(|(name, value)| (&**name, &**value)));
        }
        defaults.retain(|(name, _)| std::env::var_os(name).is_none());
        environment
            .extend(defaults.into_iter().map(|(name, value)| (name.to_owned(), value.into())));
        Launch {
            program: words.remove(0),
            arguments: words,
            folder: private.or(self.program.folder.as_deref()).map(OsString::from),
            environment,
            limits,
            largest_file: None,
            stderr_kept: Clipped::USUALLY_KEPT,
            confinement: None,
            purpose: Purpose::Measuring,
        }
    }

    /// Starts `inner` as its own last arguments, in the same place and under the same limits.
    pub fn starting(&self, inner: Launch, private: Option<&Path>) -> Launch {
        let own = self.launch(Vec::new(), inner.limits, private);
        Launch {
            program: own.program,
            arguments: [own.arguments, vec![inner.program], inner.arguments].concat(),
            environment: [own.environment, inner.environment].concat(),
            ..inner
        }
    }

    /// Lets it read what it needs, as well as the `tool` that starts it, and write only in `folder`.
    pub fn confinement(&self, folder: &Path, tool: Option<&Self>) -> Confinement {
        let mut all = Confinement { writable: vec![folder.into()], ..Confinement::default() };
        for needs in
            [self].into_iter().chain(tool).filter_map(|program| program.confinement.as_ref())
        {
            all.readable.extend_from_slice(&needs.readable);
            all.listable.extend_from_slice(&needs.listable);
        }
        all
    }

    pub fn cannot_start(&self, cause: &str) -> Error {
        match &self.start {
            Start::Command { executable, .. } => {
                cannot_start(&self.program.name, executable, cause)
            }
            Start::Source(_) => error!("cannot start `{}`: {cause}", self.program.name),
        }
    }

    /// Whether it has filled the heap that it was given for the memory limit.
    pub fn is_out_of_memory(&self, finish: &Finish) -> bool {
        let Start::Source(SourceStart { out_of_memory: Some(sign), command, .. }) = &self.start
        else {
            return false;
        };
        !finish.is_success()
            && command.mentions("heap")
            && language::holds(&finish.stderr.to_bytes(), sign)
    }

    /// How to learn more about a crash, or to make a runtime go by the limits on memory and stack.
    pub fn advice(&self, finish: &Finish, limits: &Limits) -> Option<Hint> {
        if let Start::Source(start) = &self.start {
            let is_mute = finish.exceeded.is_none() && matches!(finish.exit, Exit::Signal(_));
            let advice = || Hint::Runtime("--sanitize shows where it happened".to_owned());
            return (is_mute && start.could_sanitize).then(advice);
        }
        let sizes_own_heap = command::family(&self.program) == "java"
            && !self.program.words().any(|word| word.starts_with("-Xmx"));
        if sizes_own_heap && finish.exceeded == Some(Exceeded::Memory) {
            let heap = (limits.memory >> 20) * 5 / 8;
            let advice = format!("Java sizes its heap by the machine: pass -Xmx{heap}m");
            return Some(Hint::Runtime(advice));
        }
        language::advice(&finish.stderr.to_bytes()).map(|advice| Hint::Runtime(advice.to_owned()))
    }
}

impl SourceStart {
    fn words(&self, limits: &Limits) -> Vec<OsString> {
        let limit_mib = limits.memory >> 20;
        let heap_mib = limit_mib.saturating_sub(RUNTIME_MIB).max(limit_mib / 2).max(8);
        // Below the real stack, so that the runtime notices an overflow before the system does.
        let stack_kib = ((limits.memory >> 10) / 8 * 7).clamp(1 << 10, LARGEST_STACK_KIB);
        let main_stack_kib = stack_kib.min(LARGEST_MAIN_STACK_KIB);
        let sizes = [("heap", heap_mib), ("stack", stack_kib), ("mainstack", main_stack_kib)];
        let sizes = sizes.map(|(name, size)| (name, vec![size.to_string().into()]));
        let mut words = self.command.fill(&[self.values.as_slice(), &sizes].concat());
        if let Some(runtime) = &self.runtime {
            words[0] = runtime.into();
        }
        words
    }
}

/// The variables that make a program keep its temporary files in `folder`.
pub(super) fn temporary_folder(folder: &Path) -> Vec<(String, OsString)> {
    let names = if cfg!(windows) { &["TMP", "TEMP"][..] } else { &["TMPDIR"] };
    names.iter().map(|&name| (name.to_owned(), folder.into())).collect()
}

pub(super) fn cannot_start(name: &str, path: &Path, cause: &str) -> Error {
    error!("cannot start `{name}`: {cause}")
        .with_optional_help(path.is_file().then(|| NOT_A_PROGRAM.to_owned()))
}

/// So that neither a decimal comma nor another encoding depends on who runs caserun.
pub(super) fn fixed_locale() -> (String, OsString) {
    let name = if cfg!(target_vendor = "apple") { "en_US.UTF-8" } else { "C.UTF-8" };
    ("LC_ALL".to_owned(), name.into())
}
