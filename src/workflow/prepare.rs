//! Finds or builds every program of some tasks, on every core, before any case runs.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use super::{Host, Observer, ordered};
use crate::build::{self, Built, Fingerprint, Header, Programs, Recipe, Secrets};
use crate::config::{self, Settings};
use crate::error::{Context, Error, Result};
use crate::exec::{self, Gap, Processes};
use crate::fs::Digest;
use crate::model::{Cause, Method, Program, Task};
use crate::store::Cache;

/// With this many builds waiting for it, a header is worth compiling first.
const BUILDS_WORTH_A_HEADER: usize = 6;

/// Dropping it starts the work that was left for after the run.
pub struct Prepared<'a> {
    pub programs: Programs,
    wanted_headers: Vec<Header>,
    host: Host<'a>,
}

impl Drop for Prepared<'_> {
    fn drop(&mut self) {
        self.wanted_headers.iter().for_each(|header| header.compile_in_background(self.host));
    }
}

/// The parts that a program plays.
#[derive(Default)]
struct Use {
    is_helper: bool,
    is_confined: bool,
    /// A checker's. They may name files too.
    later_arguments: Vec<String>,
}

/// `roots` are where the cases are. After an interrupt, some programs are left out.
pub fn prepare<'a>(
    settings: &Settings,
    tasks: &[&Task],
    roots: &[&Path],
    host: Host<'a>,
    observer: &mut dyn Observer,
) -> Result<Prepared<'a>> {
    let uses = uses_in(tasks);
    let secrets =
        uses.iter().any(|(_, own)| own.is_confined).then(|| secrets(settings, roots, observer));
    let secrets = secrets.transpose()?;
    let mut programs = Programs::default();
    let mut waiting = Vec::new();
    for (program, Use { is_confined, later_arguments, .. }) in &uses {
        let secrets = secrets.as_ref().filter(|_| *is_confined);
        if !build::is_source(program, &settings.languages) {
            programs.insert(
                program,
                Built::Ready(build::locate(program, later_arguments, secrets)?.into()),
            );
            continue;
        }
        let path = program.path_of(&program.name);
        path.metadata().or_cannot("read the source", &path)?;
        match Recipe::new(program, later_arguments, settings.build_context(), secrets) {
            Ok(recipe) => match recipe.cached()? {
                Some(built) => programs.insert(program, built),
                None => waiting.push((*program, recipe)),
            },
            Err(reason) => {
                let fingerprint = Fingerprint::take(Digest::default(), vec![path]);
                programs.insert(
                    program,
                    Built::Failed { cause: Cause::CannotBuild(reason), fingerprint },
                );
            }
        }
    }
    let wanted_headers = compile_headers(&waiting, &settings.cache, host, observer)?;
    compile_all(&waiting, &mut programs, settings.jobs, host, observer)?;
    observer.built(&programs);
    ensure_helpers_run(&uses, &programs)?;
    ensure_some_solver_runs(tasks, &programs)?;
    Ok(Prepared { programs, wanted_headers, host })
}

fn uses_in<'a>(tasks: &[&'a Task]) -> Vec<(&'a Program, Use)> {
    let mut uses: Vec<(&Program, Use)> = Vec::new();
    let mut positions = HashMap::new();
    for task in tasks {
        let solvers =
            task.solvers.iter().filter_map(|solver| solver.program()).map(|own| (own, false));
        for (program, is_helper) in solvers.chain(task.helpers().map(|own| (own, true))) {
            let position = *positions.entry(program).or_insert(uses.len());
            if position == uses.len() {
                uses.push((program, Use::default()));
            }
            let own = &mut uses[position].1;
            own.is_helper |= is_helper;
            own.is_confined |= !is_helper && task.setup.confine;
            let helpers = task.checker.helper().into_iter().chain(&task.interactor);
            for word in helpers
                .filter(|helper| helper.program == *program)
                .flat_map(|helper| &helper.arguments)
            {
                if !own.later_arguments.contains(word) {
                    own.later_arguments.push(word.clone());
                }
            }
        }
    }
    uses
}

fn secrets(settings: &Settings, roots: &[&Path], observer: &mut dyn Observer) -> Result<Secrets> {
    match exec::confinement_gap() {
        None => {}
        Some(Gap::Some(abilities)) => {
            observer.warn(&format!(
                "this system cannot keep a confined program from {}",
                abilities.join(" or ")
            ));
        }
        Some(Gap::Everything) => {
            return Err(Error::new(
                "this system cannot confine programs: that needs Linux with Landlock",
            )
            .with_help("--no-confine runs them as they are".to_owned()));
        }
    }
    let own = [settings.outputs.folder.as_path(), settings.cache.root()?];
    Ok(Secrets::new(roots.iter().copied().chain(own)))
}

/// Gives the headers that are not worth waiting for.
fn compile_headers(
    waiting: &[(&Program, Recipe<'_>)],
    cache: &Cache,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<Vec<Header>> {
    let mut counts = HashMap::<_, usize>::new();
    waiting
        .iter()
        .filter_map(|(_, recipe)| recipe.header())
        .for_each(|header| *counts.entry(header).or_default() += 1);
    let mut later = Vec::new();
    for (header, count) in counts.into_iter().filter(|(header, _)| header.folder(cache).is_none()) {
        if count >= BUILDS_WORTH_A_HEADER {
            observer.building("the standard header", 0, waiting.len());
            // Without it, builds are only slower.
            let _ = header.compile(cache, &mut Processes::new(host));
        } else if cache.is_lasting() {
            later.push(header);
        }
    }
    Ok(later)
}

fn compile_all(
    waiting: &[(&Program, Recipe<'_>)],
    programs: &mut Programs,
    jobs: usize,
    host: Host<'_>,
    observer: &mut dyn Observer,
) -> Result<()> {
    let mut announce = |done: usize| {
        if let Some((program, _)) = waiting.get(done) {
            observer.building(&program.name, done, waiting.len());
        }
    };
    announce(0);
    let new_worker = |_| {
        let mut executor = Processes::new(host);
        move |index: usize| waiting[index].1.compile(&mut executor)
    };
    // Nothing is being timed yet, so even a run of one job may use every core.
    let jobs = if jobs > 1 { jobs } else { config::cores() };
    ordered::for_each(waiting.len(), jobs.min(config::cores()), new_worker, |index, built| {
        let Some(built) = built? else { return Ok(ControlFlow::Break(())) };
        programs.insert(waiting[index].0, built);
        announce(index + 1);
        Ok(ControlFlow::Continue(()))
    })
}

/// Why `program` has not been built, as an error that ends the run.
pub fn build_error(program: &Program, programs: &Programs) -> Option<Error> {
    let Built::Failed { cause, .. } = programs.get(program)? else { return None };
    let name = crate::text::show::path(&program.path_of(&program.name)).into_owned();
    Some(match cause {
        Cause::DoesNotCompile(lines) => {
            Error::new(format!("{name} does not compile")).with_lines(lines.clone())
        }
        Cause::CannotBuild(reason) => Error::new(format!("cannot build {name}: {reason}")),
        _ => Error::new(format!("cannot build {name}: its supervisor was killed")),
    })
}

fn ensure_helpers_run(uses: &[(&Program, Use)], programs: &Programs) -> Result<()> {
    let mut helpers = uses.iter().filter(|(_, own)| own.is_helper);
    helpers.find_map(|(program, _)| build_error(program, programs)).map_or(Ok(()), Err)
}

fn ensure_some_solver_runs(tasks: &[&Task], programs: &Programs) -> Result<()> {
    let mut first_error = None;
    for solver in tasks.iter().flat_map(|task| &task.solvers) {
        let Method::Program(program) = &solver.method else { return Ok(()) };
        match programs.get(program) {
            Some(Built::Failed { cause: Cause::CannotBuild(_), .. }) => {
                first_error = first_error.or_else(|| build_error(program, programs));
            }
            _ => return Ok(()),
        }
    }
    first_error.map_or(Ok(()), Err)
}
