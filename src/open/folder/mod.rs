//! A folder of cases: walk it, pair inputs with expected files, sort them, and apply the rules.

mod classify;
mod layout;
mod listing;
mod nothing_found;
mod pairing;
mod roots;
mod walk;
mod words;

use std::path::Path;

pub use layout::{could_answer_in_mirror, looks_like_test_data, stem};
pub use words::is_plainly_answer as is_named_as_answer;

use self::classify::{Answer, Pair};
use self::listing::{FileId, Kind, Listing, Located};
use self::roots::Roots;
use super::{Reason, Source, package};
use crate::builtin;
use crate::config::Inputs;
use crate::error::{Error, Result};
use crate::fs::{self, Blob};
use crate::model::{BuiltinId, Case, ProblemName, TaskId, Tasks};
use crate::store::output_name;
use crate::text::{natural, show};

pub struct CaseFolder {
    tasks: Tasks,
    inputs: Listing,
    /// A separate tree of expected files.
    mirror: Option<Listing>,
    /// In natural order. Small, since there can be millions: their names live in the listings.
    cases: Vec<(Pair, TaskId)>,
    ignored: Vec<(FileId, Reason)>,
    unpaired_in_mirror: Vec<FileId>,
    is_single_file: bool,
    warnings: Vec<String>,
}

impl CaseFolder {
    /// With `must_recognise`, a built-in problem is told by its content now, not when its case runs.
    pub fn open(
        settings: &Inputs,
        tasks: &Tasks,
        output: &Path,
        must_recognise: bool,
    ) -> Result<Self> {
        let roots = Roots::find(settings, output)?;
        let (mut inputs, mirror) = roots.list(output)?;
        let mut sorted = classify::sort_out(settings, &roots, &inputs, mirror.as_ref())?;
        sorted
            .pairs
            .sort_unstable_by(|a, b| natural::compare(inputs.name(a.input), inputs.name(b.input)));
        inputs.drop_index();
        for pair in &mut sorted.pairs {
            pair.input = inputs.restated(pair.input);
            if let Some(Answer::Beside(id)) = &mut pair.answer {
                *id = inputs.restated(*id);
            }
        }
        let mut folder = Self {
            tasks: tasks.clone(),
            cases: Vec::new(),
            ignored: sorted.ignored,
            unpaired_in_mirror: sorted.unpaired_in_mirror,
            is_single_file: roots.single_file.is_some(),
            warnings: Vec::new(),
            inputs,
            mirror,
        };
        if sorted.pairs.is_empty() {
            return Err(nothing_found::explain(&folder, &settings.path));
        }
        folder.warn_of_inputs_named_as_answers(&sorted.pairs);
        if settings.may_be_package {
            folder.warn_of_packages_inside();
        }
        folder.assign_tasks(sorted.pairs, settings, must_recognise);
        folder.ensure_no_link_is_overwritten(output)?;
        Ok(folder)
    }

    fn assign_tasks(&mut self, pairs: Vec<Pair>, inputs: &Inputs, must_recognise: bool) {
        let Self { tasks, inputs: listing, .. } = self;
        let rules = &inputs.rules;
        let task_of_rule: Vec<_> = rules.iter().map(|rule| tasks.find(&rule.problem)).collect();
        let unmatched = tasks.find(&ProblemName::Unmatched);
        let prefix = inputs.below_configured.as_deref().map(fs::with_slashes);
        // Otherwise a case's solvers are the same whichever it is, and it is recognised when it runs.
        let recognises_now = must_recognise
            || tasks.iter().any(|(_, t)| t.builtin().is_some() && t.has_solver_programs());

        let mut has_case = vec![false; task_of_rule.len()];
        let assign = |pair: Pair| {
            let name = listing.name(pair.input);
            let in_full =
                prefix.as_ref().and_then(|prefix| rules.first_match(&format!("{prefix}/{name}")));
            let rule =
                in_full.or_else(|| rules.first_match(name)).inspect(|&rule| has_case[rule] = true);
            let task = rule.map_or(unmatched, |rule| task_of_rule[rule])?;
            let recognised =
                (recognises_now && tasks[task].problem == ProblemName::Auto).then(|| {
                    tasks.find(&ProblemName::Builtin(recognise(listing.get(pair.input).blob())?))
                });
            Some((pair, recognised.flatten().unwrap_or(task)))
        };
        self.cases = pairs.into_iter().filter_map(assign).collect();
        if inputs.are_the_configs {
            self.warnings.extend(rules.idle(|rule| has_case[rule]));
        }
    }

    fn warn_of_inputs_named_as_answers(&mut self, pairs: &[Pair]) {
        let unanswered = pairs.iter().filter(|pair| pair.answer.is_none());
        let mut doubtful = unanswered
            .map(|pair| self.inputs.name(pair.input))
            .filter(|name| words::may_be_answer(name));
        if let Some(first) = doubtful.next() {
            let others = match doubtful.count() {
                0 => String::new(),
                count => format!(", as {}", show::counted(count, "other file")),
            };
            self.warnings.push(format!(
                "{first} is named like an answer{others}, but has no input, so it runs as a case"
            ));
        }
    }

    fn warn_of_packages_inside(&mut self) {
        let is_main_file_below_the_top = |file: &Located<'_>| {
            file.name()
                .rsplit_once('/')
                .is_some_and(|(_, name)| package::MAIN_FILES.contains(&name))
        };
        let packages = self
            .ignored
            .iter()
            .map(|&(id, _)| self.inputs.get(id))
            .filter(is_main_file_below_the_top)
            .map(|file| fs::folder_of(&file.path()).to_owned())
            .filter(|folder| package::is_package(folder));
        if let Some(first) = packages.min() {
            self.warnings.push(format!(
                "{} is a problem package, whose checker and limits count only if you name it alone; --no-package silences this",
                show::path(&first)
            ));
        }
    }

    /// An answer that links to its own case's output is one unreadable file, and that case writes
    /// nothing. What any other link into the output folder leads to could be replaced.
    fn ensure_no_link_is_overwritten(&self, output: &Path) -> Result<()> {
        let leads_in = |file: &Located<'_>| file.kind() == Kind::LinkIntoOutput;
        for (pair, _) in &self.cases {
            let input = self.inputs.get(pair.input);
            let is_own = |answer: &Located<'_>| {
                fs::resolve(&answer.path())
                    == fs::resolve(&output.join(output_name(input.relative_path())))
            };
            let answer = self.answer(pair).filter(|answer| leads_in(answer) && !is_own(answer));
            if let Some(link) = Some(input).filter(leads_in).or(answer) {
                let link = show::path(&link.path()).into_owned();
                return Err(Error::new(format!(
                    "{link} is a link into this run's own output folder"
                ))
                .with_help("copy the file, or pass another folder to -o".to_owned()));
            }
        }
        Ok(())
    }

    fn answer(&self, pair: &Pair) -> Option<Located<'_>> {
        match pair.answer? {
            Answer::Beside(id) => Some(self.inputs.get(id)),
            Answer::InMirror(id) => self.mirror.as_ref().map(|mirror| mirror.get(id)),
        }
    }

    fn ignored_files(&self) -> impl Iterator<Item = (Located<'_>, Reason)> {
        let beside = self.ignored.iter().map(|&(id, reason)| (self.inputs.get(id), reason));
        let mirrored = self.mirror.iter().flat_map(|mirror| {
            self.unpaired_in_mirror.iter().map(|&id| (mirror.get(id), Reason::NoInput))
        });
        beside.chain(mirrored)
    }
}

impl Source for CaseFolder {
    fn tasks(&self) -> &Tasks {
        &self.tasks
    }

    fn count(&self) -> usize {
        self.cases.len()
    }

    fn case(&self, index: usize) -> Case<'_> {
        let (pair, task) = &self.cases[index];
        let input = self.inputs.get(pair.input);
        Case {
            name: input.name(),
            path: input.relative_path(),
            task: *task,
            input: input.blob(),
            answer: self.answer(pair).map(Located::blob),
        }
    }

    fn roots(&self) -> Vec<&Path> {
        [&self.inputs].into_iter().chain(&self.mirror).map(Listing::root).collect()
    }

    fn is_whole(&self) -> bool {
        !self.is_single_file
    }

    fn ignored(&self) -> Vec<(Blob<'_>, Reason)> {
        self.ignored_files().map(|(file, reason)| (file.blob(), reason)).collect()
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// The built-in problem whose format a file has. The start of a file is enough to tell.
pub fn recognise(file: Blob<'_>) -> Option<BuiltinId> {
    builtin::recognise(&fs::read_start(file, 1 << 20).ok()?).map(|builtin| builtin.statement.id)
}
