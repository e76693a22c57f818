//! Writes the tests of a package or of a shape into a folder, each as `NAME.in` and `NAME.ans`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::invocation::{Frontend, Invocation};
use super::make::{Made, Test, make, unsteady_generators};
use crate::builtin::suite::Size;
use crate::config::{Config, Selection};
use crate::engine::Plan;
use crate::error::{Error, Result, bail};
use crate::fs;
use crate::model::{Generator, Problem};
use crate::open::package::{Package, PackageCase};
use crate::open::{Input, ListedCase, Opener, Stage};
use crate::store::{Change, TestFolder};
use crate::text::show;

/// What has become of the cases.
#[derive(Default)]
pub struct Written {
    pub new: usize,
    pub unchanged: usize,
    pub removed_files: usize,
    /// A sentence on each reason for which cases were not written.
    pub failures: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Suite {
    pub count: usize,
    pub seed: u64,
    pub size: Size,
}

/// The files of one case, or one file of settings: each by its name in the folder, and its source.
type Files = Vec<(PathBuf, PathBuf)>;

/// `None` if the run was interrupted, and then nothing is written.
pub fn generate(
    opener: &Opener<'_>,
    folder: &Path,
    frontend: Frontend<'_>,
) -> Result<Option<Written>> {
    let Ok([(_, set)]) = <[_; 1]>::try_from(opener.open_packages()) else {
        return Err(Error::new("there are several packages").with_help("name one at a time"));
    };
    let plan = Plan::selecting(set?, Selection::default());
    let (mut problem, package) = (plan.set.problems[0].clone(), &plan.set.packages[0].1);
    package.lend_main_solution(&mut problem);
    let mut folder = TestFolder::open(folder, &package.name)?;
    let mut invocation = Invocation::start(opener, &[&plan], Vec::new(), frontend)?;

    // A stored case that was written here, and has no recipe, is one that the package no longer has.
    let is_leftover = |case: &PackageCase| {
        case.recipe.is_none()
            && matches!(&case.input, Input::File(file) if *file == case.place && folder.has_written(file))
    };
    let cases = Vec::from_iter(package.cases.iter().filter(|case| !is_leftover(case)));
    let listed = Vec::from_iter(cases.iter().map(|case| case.made_anew_or_as_is()));
    let made = make_or_take_stored(&mut invocation, &problem, &cases, &listed)?;
    let warnings = unsteady_generators(&mut invocation, &problem, &listed)?;
    if invocation.engine.is_cancelled() {
        return Ok(None);
    }
    invocation.reporter.warn(&warnings)?;

    write_all(&mut invocation, &mut folder, &problem, &listed, made, settings_of(package, opener)?)
        .map(Some)
}

/// The tests of the shape that `opener` has, which grow from its least inputs to its limits.
pub fn generate_suite(
    opener: &Opener<'_>,
    name: &str,
    suite: Suite,
    folder: &Path,
    frontend: Frontend<'_>,
) -> Result<Option<Written>> {
    let problem = opener.bare_problem()?;
    let Some(shape) = &problem.shape else { bail!("there is no shape") };
    let [from, to] = match suite.size {
        Size::Small => [0.0, 0.6],
        Size::Mixed => [0.0, 1.1],
        Size::Max => [0.97, 1.03],
        Size::Tenfold => {
            bail!("a shape's inputs stay within its limits, so --size is small, mixed or max")
        }
    };
    let width = suite.count.to_string().len().max(3);
    let case = |index: usize| {
        let progress = from + (to - from) * index as f64 / (suite.count - 1).max(1) as f64;
        let seed = suite.seed.wrapping_mul(1 << 32).wrapping_add(index as u64);
        let generator =
            Generator::Shape { shape: shape.clone(), seed, size: shape.size_at(progress) };
        ListedCase::new(
            format!("{:0width$}.in", index + 1).as_ref(),
            Input::Made(generator),
            <_>::default(),
        )
    };
    let listed = Vec::from_iter((0..suite.count).map(case));
    let mut folder = TestFolder::open(folder, name)?;
    let mut invocation = Invocation::without_reports(opener, frontend)?;
    let made = make(&mut invocation, &problem, &listed)?;
    if invocation.engine.is_cancelled() {
        return Ok(None);
    }
    write_all(&mut invocation, &mut folder, &problem, &listed, made, Vec::new()).map(Some)
}

/// Writes what has been `made` of `listed`, and removes what was written earlier for other cases.
fn write_all(
    invocation: &mut Invocation<'_>,
    folder: &mut TestFolder,
    problem: &Problem,
    listed: &[ListedCase],
    made: Vec<Made>,
    settings: Vec<Files>,
) -> Result<Written> {
    let mut failures = BTreeMap::<_, Vec<_>>::new();
    let mut all = Vec::new();
    for (case, made) in listed.iter().zip(made) {
        match made.map(|test| files_of(case, test, problem, invocation.config)) {
            Ok(files) => all.push(files?),
            Err(reason) => failures.entry(reason).or_default().push(case.name.clone()),
        }
    }
    let unanswered = Vec::from_iter(
        all.iter().filter(|files| files.len() == 1).map(|files| fs::with_slashes(&files[0].0)),
    );
    if !unanswered.is_empty() {
        let names = show::some_of(&unanswered);
        invocation
            .reporter
            .warn(&[format!("there is no answer to {names}; --ref names a program to make one")])?;
    }
    // The answer that was written for another input would be a wrong one.
    let mut outdated = BTreeSet::new();
    for (name, source) in all.iter().filter(|files| files.len() == 1).flatten() {
        outdated.extend(
            matches!(folder.change_for(name, source)?, Change::Write(_))
                .then(|| name.with_extension("ans")),
        );
    }
    let mut written = write(folder, &all, &settings)?;
    let names = listed.iter().flat_map(names_of).filter(|name| !outdated.contains(name));
    let names = names.chain(settings.iter().flatten().map(|(name, _)| name.clone()));
    written.removed_files =
        folder.remove_all_but(&BTreeSet::from_iter(names.map(|name| fs::with_slashes(&name))))?;
    let failures =
        failures.iter().map(|(reason, names)| format!("{}: {reason}", show::some_of(names)));
    written.failures.extend(failures);
    let edited = Vec::from_iter(
        outdated
            .iter()
            .filter(|name| folder.path.join(name).exists())
            .map(|name| fs::with_slashes(name)),
    );
    if !edited.is_empty() {
        invocation.reporter.warn(&[format!(
            "{}: each is your own answer to an input that has now changed",
            show::some_of(&edited)
        )])?;
    }
    Ok(written)
}

/// `listed` are the `cases` as their recipes make them. A stored case whose recipe fails is taken as it is.
fn make_or_take_stored(
    invocation: &mut Invocation<'_>,
    problem: &Problem,
    cases: &[&PackageCase],
    listed: &[ListedCase],
) -> Result<Vec<Made>> {
    let mut made = make(invocation, problem, listed)?;
    for (case, made) in cases.iter().zip(&mut made).filter(|(case, _)| case.recipe.is_some()) {
        let Input::File(input) = &case.input else { continue };
        match made {
            Ok(test) if test.answer.is_none() && fs::have_same_content(input, &test.input) => {
                test.answer.clone_from(&case.answer);
            }
            Ok(_) => {}
            Err(_) if invocation.engine.is_cancelled() => {}
            Err(reason) => {
                invocation.reporter.warn(&[format!(
                    "stored tests stand in for some that cannot be made: {reason}"
                )])?;
                *made = Ok(Test { input: input.clone(), answer: case.answer.clone() });
            }
        }
    }
    Ok(made)
}

fn names_of(case: &ListedCase) -> [PathBuf; 2] {
    let stem = if fs::has_extension(&case.path, "in txt") {
        &case.path.with_extension("")
    } else {
        &case.path
    };
    ["in", "ans"].map(|extension| stem.with_added_extension(extension))
}

/// A problem that needs no answers gets empty ones, as judges expect.
fn files_of(case: &ListedCase, test: Test, problem: &Problem, config: &Config) -> Result<Files> {
    let empty = || Stage::file("empty", Vec::new(), &config.cache);
    let answer = test.answer.map(Ok).or((!problem.needs_answer).then(empty)).transpose()?;
    Ok(names_of(case).into_iter().zip([test.input].into_iter().chain(answer)).collect())
}

fn settings_of(package: &Package, opener: &Opener<'_>) -> Result<Vec<Files>> {
    let files = |(name, text): &(PathBuf, String)| {
        Ok(vec![(
            name.clone(),
            Stage::file("settings", text.clone().into(), &opener.config.cache)?,
        )])
    };
    package.made_settings.iter().map(files).collect()
}

/// A case is written whole or not at all.
fn write(folder: &mut TestFolder, cases: &[Files], settings: &[Files]) -> Result<Written> {
    let (mut written, mut writes, mut in_the_way) = (Written::default(), Vec::new(), Vec::new());
    for (position, files) in cases.iter().chain(settings).enumerate() {
        let (mut own, obstacles) = (Vec::new(), in_the_way.len());
        for (name, source) in files {
            match folder.change_for(name, source)? {
                Change::None => {}
                Change::Write(content) => own.push((name.as_path(), source.as_path(), content)),
                Change::InTheWay => in_the_way.push(fs::with_slashes(name)),
            }
        }
        if in_the_way.len() == obstacles {
            *if own.is_empty() { &mut written.unchanged } else { &mut written.new } +=
                usize::from(position < cases.len());
            writes.extend(own);
        }
    }
    folder.write(&writes)?;
    if !in_the_way.is_empty() {
        let rule = "each is there with another content, which gen did not write for this package; delete it to have it made";
        written.failures.push(format!("{}: {rule}", show::some_of(&in_the_way)));
    }
    Ok(written)
}
