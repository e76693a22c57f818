//! The third step: run a solver, pass by pass. Limits outrank a crash, and a crash outranks the output.

use super::attempt::{Attempt, Turn};
use super::check::{Checked, FEEDBACK};
use super::{
    Halt, Judge, Judgement, ReadyCase, Step, evidence, leaks, script, stderr, terms, unreadable,
};
use crate::build::Runnable;
use crate::check::protocol::{NEXT_PASS, Said};
use crate::fs::{self, Blob};
use crate::model::{
    Cause, Checker, Clipped, Exceeded, Exit, Fault, Finish, Hint, Method, Outcome, Problem,
    Program, Role, Ruling, Solver, Usage, Verdict,
};
use crate::store::Output;
use crate::text::show;

impl Judge<'_> {
    pub fn judge(&mut self, ready: &ReadyCase<'_>, solver: &Solver) -> Result<Judgement, Halt> {
        let judged = match &solver.method {
            Method::Builtin => self.judge_builtin(ready, solver),
            Method::Program(program) => self.judge_program(ready, solver, program),
            Method::ReadyOutput => self.judge_ready_output(ready, solver),
            Method::Missing => Err(Cause::NothingHandedIn.into()),
            Method::Unknown(reason) => Err(Cause::CannotBuild(reason.clone()).into()),
        };
        judged.or_else(|stop| stop.into_outcome().map(Judgement::from))
    }

    /// A case without a ready output is only there to be validated, which it has been by now.
    fn judge_ready_output(&mut self, ready: &ReadyCase<'_>, solver: &Solver) -> Step<Judgement> {
        let accepted = Outcome::new(Ruling::Accepted);
        let Some(file) = ready.case.extra.ready_output.as_deref().map(Blob::File) else {
            return Ok(accepted.into());
        };
        if let Some(path) = file.path().filter(|path| !path.exists()) {
            return Err(Cause::NoReadyOutput(show::text(&fs::name_of(&path))).into());
        }
        let output = Output::read(file, self.scratch).map_err(|error| unreadable(file, &error))?;
        // A checker that asks for another pass has accepted this one.
        Ok(self.check(ready, solver, &output)?.unwrap_or(accepted).into())
    }

    /// The built-in solver has already run, to validate the input. Its limits are judged afterwards.
    fn judge_builtin(&mut self, ready: &ReadyCase<'_>, solver: &Solver) -> Step<Judgement> {
        let problem = ready.case.problem;
        if ready.case.extra.terms.is_some() {
            return Err(Cause::Excused("this case is for a program, so name one".to_owned()).into());
        }
        let solved = ready.solved.as_ref().ok_or(Cause::NoRule)?;
        let time = solved.usage.cpu.unwrap_or(solved.usage.wall);
        let bytes = solved.output.as_bytes();
        let exceeded = match problem.builtin_time_limit() {
            Some(limit) if time > limit => Some(Exceeded::CpuTime),
            _ => (bytes.len() as u64 > problem.limits.output).then_some(Exceeded::Output),
        };
        let output =
            Output::from(bytes[..problem.limits.output.min(bytes.len() as u64) as usize].to_vec());
        let ruled = match exceeded {
            Some(exceeded) => Outcome::new(Cause::OverLimit { exceeded, limits: problem.limits }),
            None => self.check(ready, solver, &output)?.unwrap_or_else(|| too_many(1)),
        };
        let usage = Some(solved.usage.clone());
        let outcome = Outcome { usage, output: Some(output.summary()), ..ruled };
        Ok(Judgement { output: Some(output), ..outcome.into() })
    }

    /// Relaying a dialogue would slow it down, so a failure's is taken from a second run.
    fn judge_program(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        program: &Program,
    ) -> Step<Judgement> {
        let program = self.runnable(program)?;
        let mut judgement = self.run_passes(ready, solver, program, None)?;
        let verdict = judgement.outcome.verdict();
        let is_surprise = judgement.outcome.cause().is_some()
            && verdict != Verdict::Partial
            && !solver.claim_on(ready.case.path).permitted.contains(verdict);
        if ready.case.problem.interactor().is_some() && is_surprise {
            let mut heard = Clipped::default();
            let again =
                self.run_passes(ready, solver, program, Some(&mut heard))?.outcome.verdict();
            let mut dialogue = heard.to_bytes();
            if again != verdict {
                dialogue.extend(format!("\n(this was a second run, which got {again})\n").bytes());
            }
            judgement.outcome.evidence_mut().dialogue = stderr::last_lines(&dialogue);
            judgement.dialogue = dialogue;
        }
        Ok(judgement)
    }

    fn run_passes(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        program: &Runnable,
        mut dialogue: Option<&mut Clipped>,
    ) -> Step<Judgement> {
        let problem = ready.case.problem;
        let later_input = self.scratch.path().join("next-input");
        let limits =
            problem.limits_for(ready.case.extra, solver, solver.claim_on(ready.case.path).bound);
        let input = ready.case.input.blob;
        let answer = ready.answer_file_for(solver).unwrap_or(Blob::Bytes(b""));
        let mut turn =
            Turn { case: &ready.case, role: Role::Solver, program, limits, input, answer, pass: 1 };
        let mut usage: Option<Usage> = None;
        loop {
            let mut attempt = self.attempt(&turn, dialogue.as_deref_mut())?;
            usage = Some(Usage::from(&attempt.measured).or_worse(usage));
            let ruled = match self.rule_on(ready, solver, &turn, &mut attempt) {
                Ok(Checked::NextPass)
                    if turn.pass >= problem.passes.unwrap_or(Problem::DEFAULT_PASSES) =>
                {
                    too_many(turn.pass)
                }
                Ok(Checked::NextPass) => {
                    let asked = self.scratch.path().join(FEEDBACK).join(NEXT_PASS);
                    self.in_scratch(std::fs::rename(asked, &later_input))?;
                    turn = Turn { input: Blob::File(&later_input), pass: turn.pass + 1, ..turn };
                    continue;
                }
                Ok(Checked::Ruled(outcome)) => *outcome,
                Err(stop) => stop.into_outcome()?,
            };
            let is_to_be_checked = turn.finds_leaks() && ruled.verdict() == Verdict::Accepted;
            let gap = is_to_be_checked.then(|| leaks::gap(&turn, &self.solvers_folder())).flatten();
            let ruled = Outcome { usage, ..gap.map_or(ruled, Outcome::new) };
            let mut outcome = evidence::explained(ready, solver, &attempt.output, ruled);
            terms::add_evidence(&mut outcome, ready, solver, &attempt.output);
            return Ok(judgement_of(outcome, attempt, &turn));
        }
    }

    fn rule_on(
        &mut self,
        ready: &ReadyCase<'_>,
        solver: &Solver,
        turn: &Turn<'_>,
        attempt: &mut Attempt,
    ) -> Step<Checked> {
        let is_within_limits =
            attempt.finish.as_ref().is_some_and(|finish| finish.exceeded.is_none());
        if turn.finds_leaks()
            && is_within_limits
            && let Some(failure) = leaks::failure(&self.solvers_folder())
        {
            return Ok(failure.into());
        }
        if let Some(terms) =
            turn.terms().filter(|_| is_within_limits && turn.case.problem.partner().is_none())
        {
            return Ok(self.rule_by_terms(ready, solver, turn, attempt, terms)?.into());
        }
        if let Some(finish) = &attempt.finish
            && let Some(cause) = failure_of(finish, turn)
        {
            let is_right = ready.is_right_but_for_exit(solver, attempt);
            let hint = is_right.then_some(Hint::OutputIsRight).or_else(|| hint_on(finish, turn));
            return Ok(Outcome { hint, ..Outcome::new(cause) }.into());
        }
        if attempt.missing_file.is_some() && ready.answer_for(solver).is_some() {
            let message = "there is no output".to_owned();
            return Ok(Outcome::new(Cause::Rejected { role: Role::Checker, message }).into());
        }
        let has_last_word = turn.case.problem.checker == Checker::Interactor;
        match attempt.assessment.take() {
            Some(assessment) if has_last_word || assessment.said != Said::Valid(None) => {
                Ok(super::check::ruling_on(assessment, turn.case, solver))
            }
            _ => {
                let (output, stderr) = (&attempt.output, &attempt.measured.stderr);
                self.check_pass(ready, solver, turn.input, turn.pass, output, stderr)
            }
        }
    }
}

fn judgement_of(mut outcome: Outcome, attempt: Attempt, turn: &Turn<'_>) -> Judgement {
    let Attempt { finish, measured, output, missing_file, .. } = attempt;
    let stderr = measured.stderr.to_bytes();
    if !stderr.trim_ascii().is_empty() && outcome.stderr().is_empty() {
        outcome.evidence_mut().stderr = stderr::telling_lines(&stderr);
    }
    let is_interactive = turn.case.problem.partner().is_some();
    if is_interactive
        || missing_file.is_some()
        || turn.pass > 1
        || turn.terms().is_some()
        || turn.finds_leaks()
        || turn.case.problem.checker == Checker::OwnScore
    {
        let evidence = outcome.evidence_mut();
        evidence.is_beyond_output = true;
        evidence.pass = Some(turn.pass).filter(|&pass| pass > 1);
    }
    if let Some(name) = missing_file.filter(|_| outcome.verdict() == Verdict::WrongAnswer) {
        outcome.hint = Some(Hint::NoOutputFile(name));
    }
    if let (Some(Cause::HelperFailed { role: Role::Interactor, .. }), None) =
        (outcome.cause(), turn.case.answer)
    {
        outcome.hint = Some(Hint::NoAnswerForInteractor);
    }
    if let Some(excuse) = excuse_for(&outcome, turn, &stderr, &output) {
        outcome =
            Outcome { ruling: Cause::Excused(excuse).into(), mark: None, hint: None, ..outcome };
    }
    let has_ended_well = finish.is_some_and(|finish| failure_of(&finish, turn).is_none());
    // Whether a solver ends just before or just after its interactor is chance, so that must not count.
    let output = (has_ended_well || is_interactive || !output.start().is_empty()).then_some(output);
    outcome.output = output.as_ref().map(Output::summary);
    Judgement { outcome, output, stderr, dialogue: Vec::new() }
}

/// Why a failure may be no fault of the program's.
fn excuse_for(
    outcome: &Outcome,
    turn: &Turn<'_>,
    stderr: &[u8],
    output: &Output,
) -> Option<String> {
    let (program, verdict) = (turn.program, outcome.verdict());
    let has_failed_tests = matches!(outcome.cause(), Some(Cause::TestsFailed { .. }));
    if !has_failed_tests && !matches!(verdict, Verdict::RuntimeError | Verdict::WrongAnswer) {
        return None;
    }
    let by_its_words = match turn.case.extra.script() {
        // A runner of tests reports their errors on its standard output.
        Some(_) if turn.case.answer.is_none() => {
            script::excuse(program, &[stderr, output.start()].join(&b'\n'), turn.is_confined())
        }
        Some(_) => script::excuse(program, stderr, turn.is_confined()),
        None => program.excuse(stderr, turn.is_confined()),
    };
    by_its_words
        .or_else(|| program.excuse_for_files().filter(|_| turn.case.problem.uses_files()))
        .or_else(|| program.excuse_for_crash().filter(|_| verdict == Verdict::RuntimeError))
        .or_else(|| evidence::clash_of_encodings(turn, output))
}

fn failure_of(finish: &Finish, turn: &Turn<'_>) -> Option<Cause> {
    match (finish.exceeded, &finish.exit) {
        (Some(exceeded), _) => Some(Cause::OverLimit { exceeded, limits: turn.limits }),
        (None, Exit::Code(code)) if *code == 0 || turn.case.problem.any_exit => None,
        (None, exit) => Some(Cause::Crashed(exit.clone())),
    }
}

fn hint_on(finish: &Finish, turn: &Turn<'_>) -> Option<Hint> {
    let has_stalled = matches!(finish.exceeded, Some(Exceeded::Deadlock | Exceeded::IdleTime));
    let inherited = if finish.exceeded.is_none() { finish.inherited_limit } else { None };
    (has_stalled && turn.case.problem.partner().is_some())
        .then_some(Hint::Flush)
        .or(inherited.map(Hint::Inherited).filter(|_| turn.program.is_source()))
        .or_else(|| turn.program.advice(finish, &turn.limits))
        .or(inherited.map(Hint::Inherited))
}

fn too_many(passes: u32) -> Outcome {
    let fault = Fault::TooManyPasses(passes);
    Outcome::new(Cause::HelperFailed { role: Role::Checker, fault, message: String::new() })
}
