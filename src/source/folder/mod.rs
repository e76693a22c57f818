//! Finds the cases: walks the folders, pairs inputs with expected files, sorts, applies the rules.
//!
//! Planning writes nothing.

mod classify;
mod layout;
mod listing;
mod nothing_found;
mod reason;
mod roots;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use layout::looks_like_test_data;
pub use listing::Located;
pub use reason::Reason;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use self::classify::Answer;
use self::listing::{FileId, Listing};
use self::roots::Roots;
use crate::builtin::{self, Builtin};
use crate::config::{ProblemId, Settings, Solver};
use crate::error::{Error, Result};
use crate::text::natural;
use crate::{fs as disk, text::show};

/// Small, since there can be millions: its names live in the [`Plan`].
#[derive(Clone, Copy)]
pub struct Case {
    input: FileId,
    answer: Option<Answer>,
    pub problem: ProblemId,
    pub matches_a_rule: bool,
}

pub struct Plan {
    inputs: Listing,
    /// A separate tree of expected files.
    mirror: Option<Listing>,
    /// The cases to run, in natural order.
    pub cases: Vec<Case>,
    /// Cases outside `--filter` or `--shard`.
    pub left_out: Vec<Case>,
    ignored: Vec<(FileId, Reason)>,
    unpaired_in_mirror: Vec<FileId>,
    /// Cases and solvers whose results are already known.
    done: FxHashSet<(FileId, usize)>,
    is_single_file: bool,
}

impl Plan {
    pub fn build(settings: &Settings) -> Result<Self> {
        let roots = Roots::find(settings)?;
        let (mut inputs, mirror) = roots.list(settings)?;
        let mut sorted = classify::sort_out(settings, &roots, &inputs, mirror.as_ref())?;
        sorted.pairs.sort_unstable_by(|a, b| natural::compare(inputs.name(a.0), inputs.name(b.0)));
        for (input, answer) in &mut sorted.pairs {
            *input = inputs.restated(*input);
            if let Some(Answer::Beside(id)) = answer {
                *id = inputs.restated(*id);
            }
        }

        let cases = sorted.pairs.into_iter().map(|(input, answer)| {
            let rule = settings.problem_for(inputs.name(input));
            let mut problem = rule.unwrap_or_else(|| settings.auto());
            if rule.is_some()
                && settings.gives_a_builtin_commands()
                && settings.problem(problem).is_auto()
            {
                problem =
                    recognise(inputs.get(input)).map_or(problem, |found| settings.id_of(found));
            }
            Case { input, answer, problem, matches_a_rule: rule.is_some() }
        });
        let mut plan = Self {
            cases: cases.collect(),
            left_out: Vec::new(),
            ignored: sorted.ignored,
            unpaired_in_mirror: sorted.unpaired_in_mirror,
            done: FxHashSet::default(),
            is_single_file: roots.single_file.is_some(),
            inputs,
            mirror,
        };
        plan.leave_out(|name| !settings.filter.is_empty() && !settings.filter.matches(name));
        if plan.cases.is_empty() {
            return Err(nothing_found::explain(&plan, settings));
        }
        plan.ensure_distinct_outputs(settings)?;
        plan.leave_out(|name| settings.shard.is_some_and(|shard| !shard.holds(name)));
        Ok(plan)
    }

    fn leave_out(&mut self, is_out: impl Fn(&str) -> bool) {
        self.left_out
            .extend(self.cases.extract_if(.., |case| is_out(self.inputs.name(case.input))));
    }

    fn ensure_distinct_outputs(&self, settings: &Settings) -> Result<()> {
        let outputs = || {
            self.cases.iter().flat_map(|case| {
                self.solvers(case, settings)
                    .map(move |(index, _)| (case, self.output(case, index, settings)))
            })
        };
        // Hashes only, so that a million paths need not be kept.
        let mut seen = FxHashSet::with_capacity_and_hasher(self.cases.len(), <_>::default());
        for (case, output) in outputs() {
            if !seen.insert(xxh3_64(output.as_os_str().as_encoded_bytes()))
                && let Some((first, _)) = outputs().find(|(_, other)| *other == output)
                && first.input != case.input
            {
                let first = self.input(first).name();
                let second = self.input(case).name();
                let output = show::path(&output);
                return Err(Error::new(format!("{first} and {second} would both write {output}"))
                    .with_help(
                        "rename one, or leave it out with `ignore` or --filter".to_owned(),
                    ));
            }
        }
        Ok(())
    }

    pub fn input_root(&self) -> &Path {
        self.inputs.root()
    }

    pub fn expected_root(&self) -> Option<&Path> {
        self.mirror.as_ref().map(Listing::root)
    }

    pub fn input(&self, case: &Case) -> Located<'_> {
        self.inputs.get(case.input)
    }

    pub fn expected(&self, case: &Case) -> Option<Located<'_>> {
        match case.answer? {
            Answer::Beside(id) => Some(self.inputs.get(id)),
            Answer::InMirror(id) => self.mirror.as_ref().map(|mirror| mirror.get(id)),
        }
    }

    /// How many cases have an expected file.
    pub fn paired_count(&self) -> usize {
        self.cases.iter().filter(|case| self.expected(case).is_some()).count()
    }

    /// Where a solver's output goes, below the output folder.
    pub fn output(&self, case: &Case, solver: usize, settings: &Settings) -> PathBuf {
        let name = layout::output_name(self.input(case).relative_path());
        match settings.problem(case.problem).solvers.as_slice() {
            [_] => name,
            several => Path::new(&several[solver].name).join(name),
        }
    }

    /// The solvers that are yet to run on a case, with their indices.
    pub fn solvers<'a>(
        &'a self,
        case: &Case,
        settings: &'a Settings,
    ) -> impl Iterator<Item = (usize, &'a Solver)> + use<'a> {
        let input = case.input;
        let solvers = &settings.problem(case.problem).solvers;
        solvers.iter().enumerate().filter(move |&(index, _)| !self.done.contains(&(input, index)))
    }

    /// Drops work whose results are known.
    pub fn mark_done(&mut self, done: impl Iterator<Item = (Case, usize)>, settings: &Settings) {
        self.done.extend(done.map(|(case, solver)| (case.input, solver)));
        let mut cases = std::mem::take(&mut self.cases);
        cases.retain(|case| self.solvers(case, settings).next().is_some());
        self.cases = cases;
    }

    /// Whether the run covers all of a folder's cases.
    pub fn is_complete(&self) -> bool {
        self.left_out.is_empty() && !self.is_single_file
    }

    /// The files that are neither a case nor paired with one.
    pub fn ignored(&self) -> impl Iterator<Item = (Located<'_>, Reason)> {
        let beside = self.ignored.iter().map(|&(id, reason)| (self.inputs.get(id), reason));
        let mirrored = self.mirror.iter().flat_map(|mirror| {
            self.unpaired_in_mirror.iter().map(|&id| (mirror.get(id), Reason::NoInput))
        });
        beside.chain(mirrored)
    }

    pub fn ignored_counts(&self) -> BTreeMap<Reason, usize> {
        let mut counts = BTreeMap::new();
        for (_, reason) in self.ignored() {
            *counts.entry(reason).or_default() += 1;
        }
        counts
    }
}

/// The built-in problem whose format a file has.
pub fn recognise(file: Located<'_>) -> Option<&'static Builtin> {
    let mut input = Vec::new();
    // The start of a file that is too large to solve still tells what it is.
    disk::read_regular(&file.open().ok()?, 1 << 20, &mut input).ok()?;
    builtin::recognise(&input)
}
