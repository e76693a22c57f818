//! One worker's handling of one case: validate it, run each solver, keep and verify the output.

use std::io::Write;
use std::path::Path;
use std::sync::atomic::Ordering;

use super::Run;
use super::attempt::attempt;
use super::judged::Judged;
use super::publish::Publisher;
use super::verify::{Submission, Verifier};
use crate::builtin::{self, Detail};
use crate::config::{ProblemSetup, Solver};
use crate::error::Result;
use crate::exec::{Failure, Program, Supervisor};
use crate::fs as disk;
use crate::outcome::{Row, Verdict};
use crate::source::folder::Case;
use crate::text::show;

pub struct Judge<'a> {
    run: &'a Run<'a>,
    publisher: Publisher<'a>,
    verifier: Verifier<'a>,
    supervisor: Supervisor,
    input: Vec<u8>,
}

/// What is known about a case before its solvers run.
struct Examined<'a> {
    /// Under `auto`, the problem that the input turned out to be.
    problem: &'a ProblemSetup,
    /// What every solver's row starts from. Its verdict is final unless it is `SKIPPED`.
    common: Judged,
    /// The built-in solver's output.
    key: Option<String>,
}

fn blank(run: &Run<'_>, case: &Case) -> Judged {
    let problem =
        if case.matches_a_rule { &run.settings.problem(case.problem).name } else { "none" };
    let row = Row::new(run.plan.input(case).name(), problem, "", Verdict::Skipped);
    Judged { row, solver: 0, details: Vec::new() }
}

/// A copy of `common` for each solver that is to run.
fn for_each_solver<'a>(
    run: &'a Run<'_>,
    case: &Case,
    common: Judged,
) -> impl Iterator<Item = (Judged, &'a Solver)> + use<'a> {
    let copies = std::iter::repeat_n(common, run.settings.problem(case.problem).solvers.len());
    copies.zip(run.plan.solvers(case, run.settings)).map(|(mut judged, (index, solver))| {
        judged.solver = index;
        judged.row.expect = solver.expect;
        judged.row.solver.clone_from(&solver.name);
        (judged, solver)
    })
}

pub fn skipped(run: &Run<'_>, case: &Case) -> Vec<Judged> {
    for_each_solver(run, case, blank(run, case)).map(|(judged, _)| judged).collect()
}

impl<'a> Judge<'a> {
    pub fn new(run: &'a Run<'a>, worker: usize) -> Self {
        Self {
            run,
            publisher: Publisher::new(run.output, worker),
            verifier: Verifier::new(run, worker),
            supervisor: Supervisor::new(run.supervisor),
            input: Vec::new(),
        }
    }

    /// An error ends the run. Whatever concerns only this case is in its rows.
    pub fn judge(&mut self, case: &Case) -> Result<Vec<Judged>> {
        let run = self.run;
        if run.stop.load(Ordering::Relaxed) {
            return Ok(skipped(run, case));
        }
        let Examined { problem, common, key } = self.examine(case);
        let mut rows = Vec::with_capacity(1);
        for (mut judged, solver) in for_each_solver(run, case, common) {
            let output = run.plan.output(case, judged.solver, run.settings);
            let submission = Submission { case, problem, key: key.as_deref(), output: &output };
            self.run_solver(solver, &submission, &mut judged)?;
            rows.push(judged);
        }
        Ok(rows)
    }

    fn run_solver(
        &mut self,
        solver: &Solver,
        submission: &Submission<'_>,
        judged: &mut Judged,
    ) -> Result<()> {
        let output = submission.output;
        if solver.program.is_some() {
            // The built-in solver's times are not this solver's.
            judged.row.wall = None;
            judged.row.cpu = None;
        }
        if disk::has_overlong_name(output) {
            judged.rule(Verdict::Error, "its name is too long to have .out added");
            return Ok(());
        }
        self.publisher.start_output();
        let ended_well = match &solver.program {
            _ if judged.row.verdict != Verdict::Skipped => false,
            Some(program) => self.run_command(program, submission, judged)?,
            None => self.take_key(submission, judged)?,
        };
        if ended_well {
            self.publish(output, &mut judged.row)?;
            let content = self.publisher.content();
            self.verifier.verify(submission, content, &mut self.supervisor, judged)
        } else if judged.row.verdict == Verdict::Skipped {
            // Cut short, so the old output stays, as it does for the cases not reached.
            Ok(())
        } else if self.publisher.is_empty() {
            self.publisher.withdraw(output)
        } else {
            self.publish(output, &mut judged.row)
        }
    }

    fn examine(&mut self, case: &Case) -> Examined<'a> {
        let Run { settings, plan, .. } = *self.run;
        let file = plan.input(case);
        let problem = settings.problem(case.problem);
        let mut examined = Examined { problem, common: blank(self.run, case), key: None };
        let common = &mut examined.common;
        let is_parsed = problem.builtin.is_some() || problem.is_auto();
        if file.fault().is_none() && !case.matches_a_rule {
            common.rule(Verdict::Error, "no rule matches it: add a [[rule]], or `ignore` it");
            return examined;
        }
        if file.fault().is_none() && !is_parsed {
            return examined;
        }
        let most = builtin::max_input_size(settings.relaxed);
        match file.open().and_then(|file| disk::read_regular(&file, most, &mut self.input)) {
            Ok(true) => self.solve(case, &mut examined),
            Ok(false) => common.invalid(&builtin::too_large(settings.relaxed), &file.path()),
            Err(error) => common.unreadable(&file.path(), &error),
        }
        examined
    }

    fn solve(&self, case: &Case, examined: &mut Examined<'a>) {
        let Run { settings, plan, .. } = *self.run;
        let Examined { problem, common, key } = examined;
        let solved = attempt(settings.limits_a_builtins_time(), || {
            builtin::solve(problem.builtin, &self.input, settings.relaxed, Detail::Answer)
        });
        let builtin = match solved.result {
            Ok(Ok((builtin, answer))) => {
                common.row.wall = Some(solved.wall);
                common.row.cpu = solved.cpu;
                *key = Some(answer);
                Some(builtin)
            }
            Ok(Err(invalid)) => {
                common.invalid(&invalid, &plan.input(case).path());
                invalid.problem
            }
            Err(panic) => {
                let verdict =
                    if problem.runs_commands() { Verdict::Error } else { Verdict::RuntimeError };
                return common.rule(verdict, panic);
            }
        };
        if let Some(builtin) = builtin.filter(|_| problem.is_auto()) {
            *problem = settings.problem(settings.id_of(builtin));
            common.row.problem.clone_from(&problem.name);
        }
    }

    /// The built-in solver has already run, to validate the input. Returns whether it ended well.
    fn take_key(&mut self, submission: &Submission<'_>, judged: &mut Judged) -> Result<bool> {
        let written = self.publisher.write_all(submission.key.unwrap_or_default().as_bytes());
        written.map_err(|error| self.publisher.cannot_write(submission.output, &error))?;
        judged.row.time_limit = submission.problem.builtin_time_limit;
        let Some(limit) = judged.row.time_limit.filter(|&limit| judged.row.is_over(limit)) else {
            return Ok(true);
        };
        judged
            .rule(Verdict::TimeLimit, format!("over the time limit of {}", show::duration(limit)));
        Ok(false)
    }

    /// Returns whether the command ended well.
    fn run_command(
        &mut self,
        program: &Program,
        submission: &Submission<'_>,
        judged: &mut Judged,
    ) -> Result<bool> {
        if self.run.stop.load(Ordering::Relaxed) {
            return Ok(false);
        }
        let input = self.run.plan.input(submission.case).path();
        let limits = submission.problem.limits;
        judged.row.time_limit = Some(limits.time);
        let job = program.job(Vec::new(), input.clone(), limits);
        match self.supervisor.run(&job, &mut self.publisher, self.run.stop) {
            Ok(finish) => {
                let ended_well = judged.finished(&finish, &limits);
                judged.advise(
                    program
                        .memory_advice(&limits)
                        .filter(|_| judged.row.verdict == Verdict::MemoryLimit),
                );
                return Ok(ended_well);
            }
            Err(Failure::Stopped) => {}
            Err(Failure::SupervisorLost) => {
                judged.rule(Verdict::Error, "its supervisor was killed")
            }
            Err(Failure::CannotReadInput(cause)) => {
                judged.unreadable(&input, &std::io::Error::other(cause))
            }
            Err(Failure::CannotStart(cause)) => return Err(program.cannot_start(&cause)),
            Err(Failure::CannotKeepOutput(error)) => {
                return Err(self.publisher.cannot_write(submission.output, &error));
            }
        }
        Ok(false)
    }

    fn publish(&mut self, output: &Path, row: &mut Row) -> Result<()> {
        row.answer = self.publisher.answer();
        row.output_hash = self.publisher.hash();
        self.publisher.publish(output)
    }
}
