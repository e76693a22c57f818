//! The steps that every judging command takes, from the guard to the reports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::build::Built;
use crate::config::{Config, ReportTarget};
use crate::engine::guard::{self, Guard, Target};
use crate::engine::{Engine, Job, Place, Plan, Work, publish_compiler_logs};
use crate::error::Result;
use crate::exec::Host;
use crate::model::{Command, Solver};
use crate::open::{Opener, unused_settings};
use crate::report::{Event, Extent, Reporter, Row};
use crate::store::OutputFolder;

/// What the command line or the library lends to a command.
pub struct Frontend<'a> {
    pub host: Host<'a>,
    pub listener: &'a mut dyn FnMut(Event<'_>),
}

/// One use of a command.
pub struct Invocation<'a> {
    pub config: &'a Config,
    pub engine: Engine<'a>,
    pub reporter: Reporter<'a>,
}

impl<'a> Invocation<'a> {
    /// Starts a command on `plans`, once the guard allows its reports and its other `writes`.
    pub fn start<'b: 'a>(
        opener: &'a Opener<'_>,
        plans: &[&Plan],
        mut writes: Vec<(Target, PathBuf)>,
        frontend: Frontend<'b>,
    ) -> Result<Self> {
        let Opener { config, output, read_from, .. } = opener;
        let command = config.flags.command;
        let sets: Vec<_> = plans.iter().map(|plan| &plan.set).collect();
        let reports = reports(opener);
        writes.splice(..0, reports.iter().map(|report| (Target::Report, report.path.clone())));
        Guard { config, sets: &sets, read_from }.allow(&writes)?;

        let mut reporter = Reporter::new(reports, config.csv_bom, frontend.listener)?;
        let cases = plans.iter().map(|plan| plan.count(Place::Selected)).sum();
        reporter.tell(Event::Started(command, (command != Command::Stress).then_some(cases)))?;
        reporter.warn(&unused_settings(config, &sets))?;
        sets.iter().try_for_each(|set| reporter.warn(&set.warnings))?;
        Ok(Self { config, engine: Engine::new(config, output, frontend.host), reporter })
    }

    /// Starts a command that only builds, and so writes no file of the user's and no report.
    pub fn without_reports<'b: 'a>(opener: &'a Opener<'_>, frontend: Frontend<'b>) -> Result<Self> {
        let Opener { config, output, .. } = opener;
        let reporter = Reporter::new(Vec::new(), config.csv_bom, frontend.listener)?;
        Ok(Self { config, engine: Engine::new(config, output, frontend.host), reporter })
    }

    /// Builds the programs of `plan`, so that one which cannot be built stops the command early.
    pub fn build(&mut self, plan: &Plan) -> Result<()> {
        self.engine.builds.build(plan, &mut |event| self.reporter.tell(event))?;
        // The warnings about a jury or a class would bury the results, and are left to the logs.
        if !matches!(self.config.flags.command, Command::Run | Command::Stress) {
            return Ok(());
        }
        let mut told = HashSet::new();
        let solvers = plan.problems().into_iter().flat_map(|(.., solvers)| solvers);
        for program in solvers.filter_map(Solver::program).filter(|program| told.insert(*program)) {
            let warnings = self.engine.builds.programs.get(program).map(Built::warnings);
            if let Some(lines) = warnings.filter(|lines| !lines.is_empty()) {
                self.reporter.tell(Event::CompilerWarnings(&lines))?;
            }
        }
        Ok(())
    }

    /// Takes the output folder `path` for `plan`, and opens the reports.
    pub fn claim(&mut self, path: &Path, plan: &Plan) -> Result<OutputFolder> {
        self.engine.builds.ensure_some_solver_runs(plan)?;
        let output = guard::claim(path, plan)?;
        let advice = "so let only one run use it at a time";
        let warning = |cause| format!("the output folder cannot be locked ({cause}), {advice}");
        let unlocked = output.lock_failure.iter().map(warning);
        self.reporter.warn(&Vec::from_iter(unlocked))?;
        let logs = publish_compiler_logs(plan, &self.engine.builds.programs, &output)?;
        if self.config.flags.command == Command::Run {
            logs.iter().for_each(|log| self.reporter.note_written("Compiler log", log));
        }
        self.reporter.open_reports().map(|()| output)
    }

    /// Runs a job that is only a step of the command. Its rows go to `take`, and to no report.
    pub fn run_step(&mut self, job: Job<'_>, take: &mut dyn FnMut(&Row)) -> Result<Work> {
        self.engine.run(job, &mut |event| match event {
            Event::Reported(row) => {
                take(row);
                Ok(())
            }
            Event::Judged(..) => Ok(()),
            other => self.reporter.tell(other),
        })
    }

    /// Runs a job, and holds its rows back in `rows`, since the command adds to them before they are reported.
    pub fn run_into(
        &mut self,
        job: Job<'_>,
        rows: &mut Vec<Row>,
        see: &mut dyn FnMut(Event<'_>),
    ) -> Result<Work> {
        self.engine.run(job, &mut |event| {
            see(event);
            let Event::Reported(row) = event else { return self.reporter.tell(event) };
            rows.push(row.clone());
            Ok(())
        })
    }

    pub fn report(&mut self, rows: &[Row]) -> Result<()> {
        rows.iter().try_for_each(|row| self.reporter.tell(Event::Reported(row)))
    }
}

/// The reports of a command. Each that judges a set of cases has the default CSV.
pub fn reports(opener: &Opener<'_>) -> Vec<ReportTarget> {
    match opener.config.flags.command {
        Command::Stress => opener.config.reports.clone(),
        Command::Gen | Command::Harden => Vec::new(),
        _ => ReportTarget::with_default(&opener.config.reports, &opener.output),
    }
}

pub fn extent_of(plan: &Plan) -> Extent {
    if plan.count(Place::OtherShard) == 0 { Extent::AllRows } else { Extent::SomeRows }
}
