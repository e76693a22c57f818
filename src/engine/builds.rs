//! Finds or builds every program of a plan, on every core, before any case runs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::Path;

use super::ordered;
use super::plan::Plan;
use crate::build::{
    self, BuildContext, Built, Fingerprint, Languages, Precompiled, Programs, Recipe, Secrets,
};
use crate::config::{self, Config};
use crate::error::{Context, Error, Result, error};
use crate::exec::{self, Gap, Host, Processes};
use crate::fs::Digest;
use crate::model::{Cause, Isolation, Program, Solver};
use crate::open::{ListedCase, Stage};
use crate::report::{Event, Events};
use crate::text::show;

/// With this many builds waiting for it, what they share is worth compiling first.
const BUILDS_WORTH_PRECOMPILING: usize = 6;

pub struct Builds<'a> {
    config: &'a Config,
    output: &'a Path,
    host: Host<'a>,
    pub programs: Programs,
    /// What was not worth waiting for. It is compiled after the command.
    for_later: Vec<Precompiled>,
}

/// A source that has yet to be compiled.
type Waiting<'a> = (&'a Program, Recipe<'a>);

/// The parts that a program plays in a plan.
#[derive(Default)]
struct Use<'a> {
    /// In place of the command's own table.
    languages: Option<&'a Languages>,
    is_helper: bool,
    is_confined: bool,
    /// The user's arguments for a checker. They may name files too.
    later_arguments: BTreeSet<String>,
}

impl<'a> Builds<'a> {
    pub fn new(config: &'a Config, output: &'a Path, host: Host<'a>) -> Self {
        Self { config, output, host, programs: Programs::default(), for_later: Vec::new() }
    }

    /// Builds what has not been built yet. After an interrupt, some programs are left out.
    pub fn build(&mut self, plan: &Plan, events: &mut Events<'_>) -> Result<()> {
        self.try_to_build(plan, events)?;
        let mut helpers = uses_in(plan).into_iter().filter(|(_, usage)| usage.is_helper);
        helpers.find_map(|(program, _)| self.error_of(program)).map_or(Ok(()), Err)
    }

    /// The same, but a helper that cannot be built is no error.
    pub fn try_to_build(&mut self, plan: &Plan, events: &mut Events<'_>) -> Result<()> {
        let uses = uses_in(plan);
        let new: Vec<_> =
            uses.iter().filter(|(program, _)| self.programs.get(program).is_none()).collect();
        let is_any_confined = new.iter().any(|(_, usage)| usage.is_confined);
        let secrets = is_any_confined.then(|| self.secrets(plan, events)).transpose()?;
        let mut waiting = Vec::new();
        for (program, usage) in new.into_iter().take_while(|_| !self.host.cancel.is_requested()) {
            let secrets = if usage.is_confined { secrets.as_ref() } else { None };
            let arguments = Vec::from_iter(usage.later_arguments.iter().cloned());
            let languages = usage.languages.unwrap_or(&self.config.languages);
            let context = BuildContext { languages, ..self.config.build_context() };
            let built = if build::is_source(program, languages) {
                let path = program.path_of(&program.name);
                path.metadata().or_cannot("read the source", &path)?;
                match Recipe::new(program, &arguments, context, secrets) {
                    Ok(recipe) => recipe.cached()?.or_else(|| {
                        waiting.push((*program, recipe));
                        None
                    }),
                    Err(reason) => Some(Built::Failed {
                        cause: Cause::CannotBuild(reason),
                        fingerprint: Fingerprint::take(Digest::default(), vec![path]),
                        log: String::new(),
                    }),
                }
            } else {
                Some(Built::Ready(build::locate(program, &arguments, secrets)?.into()))
            };
            built.map_or(Ok(()), |built| self.add(program, built, events))?;
        }
        if !waiting.is_empty() {
            self.precompile(&waiting, events)?;
            self.compile(&waiting, events)?;
        }
        Ok(())
    }

    /// Why `program` has not been built, as an error that ends the command.
    pub fn error_of(&self, program: &Program) -> Option<Error> {
        let built @ Built::Failed { cause, .. } = self.programs.get(program)? else { return None };
        let name = show::path(&program.path_of(&program.name)).into_owned();
        Some(match cause {
            Cause::DoesNotCompile(errors) => {
                let keep =
                    || Stage::file("compiler.log", built.log().into(), &self.config.cache).ok();
                let is_needed = built.has_long_log() && self.config.cache.is_lasting();
                let help = is_needed
                    .then(keep)
                    .flatten()
                    .map(|log| format!("the whole log is {}", show::path(&log)));
                error!("{name} does not compile")
                    .with_lines(errors.clone())
                    .with_optional_help(help)
            }
            Cause::CannotBuild(reason) => error!("cannot build {name}: {reason}"),
            _ => error!("cannot build {name}: its supervisor was killed"),
        })
    }

    /// Why `solver` cannot even be tried on this machine, such as a compiler that is not installed.
    pub fn obstacle(&self, solver: &Solver) -> Option<&str> {
        match self.programs.get(solver.program()?)? {
            Built::Failed { cause: Cause::CannotBuild(reason), .. } => Some(reason),
            _ => None,
        }
    }

    pub fn ensure_some_solver_runs(&self, plan: &Plan) -> Result<()> {
        let solvers: Vec<_> =
            plan.problems().into_iter().flat_map(|(.., solvers)| solvers).collect();
        if solvers.iter().any(|solver| self.obstacle(solver).is_none()) {
            return Ok(());
        }
        let error = |solver: &&Solver| {
            let program = solver.program()?;
            let is_copy =
                program.folder.as_deref().is_some_and(|folder| self.config.cache.holds(folder));
            let by_name =
                || Some(error!("cannot build {}: {}", solver.name, self.obstacle(solver)?));
            if is_copy { by_name() } else { self.error_of(program) }
        };
        solvers.iter().find_map(error).map_or(Ok(()), Err)
    }

    fn add(&mut self, program: &Program, built: Built, events: &mut Events<'_>) -> Result<()> {
        events(Event::Built(program, &built))?;
        if self.config.selection.shard.is_some()
            && let Some(gap) = built.fingerprint().gap(&program.name)
        {
            events(Event::Warning(&format!(
                "{gap}, so `report` cannot tell if one changes between shards"
            )))?;
        }
        self.programs.0.insert(program.clone(), built);
        Ok(())
    }

    fn secrets(&self, plan: &Plan, events: &mut Events<'_>) -> Result<Secrets> {
        match exec::confinement_gap() {
            None => {}
            Some(Gap::Some(abilities)) => {
                let abilities = abilities.join(" or ");
                events(Event::Warning(&format!(
                    "this system cannot keep a confined program from {abilities}"
                )))?;
            }
            Some(Gap::Everything) => {
                let cause = "this system cannot confine programs: that needs Linux with Landlock";
                return Err(Error::new(cause).with_help("--no-confine runs them as they are"));
            }
        }
        let roots = plan.set.roots.iter().map(AsRef::as_ref);
        Ok(Secrets::new(roots.chain([self.output, self.config.cache.root()?])))
    }

    fn precompile(&mut self, waiting: &[Waiting<'_>], events: &mut Events<'_>) -> Result<()> {
        let cache = &self.config.cache;
        let mut counts = HashMap::<_, usize>::new();
        let parts = waiting.iter().filter_map(|(_, recipe)| recipe.precompiled());
        parts.for_each(|part| *counts.entry(part).or_default() += 1);
        counts.retain(|part: &Precompiled, _| part.folder(cache).is_none());
        for (part, count) in counts {
            if count >= BUILDS_WORTH_PRECOMPILING {
                let (program, count) = (part.title(), waiting.len());
                events(Event::Building { program, done: 0, count })?;
                // Without it, builds are only slower.
                let _ = part.compile(cache, &mut Processes::new(self.host));
            } else if cache.is_lasting() && !self.for_later.contains(&part) {
                self.for_later.push(part);
            }
        }
        Ok(())
    }

    fn compile(&mut self, waiting: &[Waiting<'_>], events: &mut Events<'_>) -> Result<()> {
        let announce = |done: usize, events: &mut Events<'_>| match waiting.get(done) {
            Some((program, _)) => {
                events(Event::Building { program: &program.name, done, count: waiting.len() })
            }
            None => Ok(()),
        };
        announce(0, events)?;
        let host = self.host;
        let new_worker = |_| {
            let mut executor = Processes::new(host);
            move |index: usize| waiting[index].1.compile(&mut executor)
        };
        // Nothing is being timed yet, so even a run of one job may use every core.
        let workers = if self.config.jobs > 1 { self.config.jobs } else { usize::MAX };
        let workers = workers.min(config::cores());
        ordered::for_each(waiting.len(), workers, new_worker, |index, built| {
            let Some(built) = built? else { return Ok(ControlFlow::Break(())) };
            self.add(waiting[index].0, built, events)?;
            announce(index + 1, events).map(ControlFlow::Continue)
        })
    }
}

impl Drop for Builds<'_> {
    fn drop(&mut self) {
        self.for_later.iter().for_each(|part| part.compile_in_background(self.host));
    }
}

/// The programs of a plan, in order of first use.
fn uses_in<'a>(plan: &'a Plan) -> Vec<(&'a Program, Use<'a>)> {
    let mut uses: Vec<(&Program, Use<'_>)> = Vec::new();
    let mut positions = HashMap::new();
    let mut note = |program, change: &dyn Fn(&mut Use<'a>)| {
        let position = *positions.entry(program).or_insert(uses.len());
        if position == uses.len() {
            uses.push((program, Use::default()));
        }
        change(&mut uses[position].1);
    };
    for (position, problem, solvers) in plan.problems() {
        for program in solvers.iter().filter_map(Solver::program) {
            note(program, &|usage| usage.is_confined |= problem.isolation == Isolation::Confined);
        }
        for program in problem.helpers().filter(|program| !is_idle(plan, position, program)) {
            note(program, &|usage| usage.is_helper = true);
        }
        if let Some(languages) = plan.set.languages.get(&position) {
            let helpers = problem.helpers().filter(|program| !is_idle(plan, position, program));
            for program in solvers.iter().filter_map(Solver::program).chain(helpers) {
                note(program, &|usage| usage.languages = Some(languages));
            }
        }
        if let Some(tool) = &problem.under {
            note(tool, &|usage| usage.is_confined |= problem.isolation == Isolation::Confined);
        }
        for judge in problem.judges() {
            note(&judge.program, &|usage| usage.later_arguments.extend(judge.arguments.clone()));
        }
    }
    let makers = plan.set.cases.listed().iter().flat_map(|case| case.view().makers());
    makers.for_each(|program| note(program, &|usage| usage.is_helper = true));
    uses
}

/// Whether `program` is a validator of the problem at `position` that reads none of its cases.
fn is_idle(plan: &Plan, position: usize, program: &Program) -> bool {
    let all = plan.set.problems[position].validators.iter();
    let names = Vec::from_iter(all.filter(|each| each.program == *program).map(|each| &each.name));
    let passes_it_over = |case: &ListedCase| {
        let is_unnamed =
            |named: &BTreeMap<_, _>| names.iter().all(|name| !named.contains_key(*name));
        case.problem != position || case.extra.validators.as_ref().is_some_and(is_unnamed)
    };
    let cases = plan.set.cases.listed();
    !names.is_empty() && !cases.is_empty() && cases.iter().all(passes_it_over)
}
