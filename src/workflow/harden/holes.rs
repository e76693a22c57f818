//! Turns programs that pass the tests into proof: valid inputs on which they fail, as few as will do.

use std::time::Duration;

use super::cover;
use crate::engine::{Job, Keep};
use crate::error::Result;
use crate::model::{CaseContent, Problem, Solver, Standing, Verdict};
use crate::open::Input;
use crate::report::{Event, Row};
use crate::workflow::hunt::{Effort, Failure, Hunt};
use crate::workflow::invocation::Invocation;

const EFFORT: Effort =
    Effort { further_failures: 3, tries: 500, time: Duration::from_secs(2), is_blind: false };

/// A program that passes the tests, and may be wrong.
#[derive(Clone)]
pub struct Suspect {
    pub solver: Solver,
    pub title: String,
    /// What was changed, printable.
    pub lines: Vec<String>,
}

/// A new test, with the suspects that fail it and how they do.
pub struct NewTest {
    pub content: CaseContent,
    pub caught: Vec<(Suspect, Row)>,
}

/// An input that is known to be valid, with the failures on it by the names of their solvers.
struct Witness {
    content: CaseContent,
    failures: Vec<Row>,
}

pub struct Prover<'a, 'b> {
    pub invocation: &'a mut Invocation<'b>,
    /// With its true limits, which those of a hunt may be below.
    pub problem: &'a Problem,
    pub suspects: &'a [Suspect],
}

impl Prover<'_, '_> {
    /// `hunts` are tried in turn. Gives the new tests, and the number of rounds.
    pub fn prove(&mut self, hunts: &[Hunt]) -> Result<(Vec<NewTest>, usize)> {
        let (mut witnesses, mut rounds) = (Vec::<Witness>::new(), 0);
        for hunt in hunts {
            let free =
                self.suspects.iter().filter(|suspect| !is_caught(&suspect.solver, &witnesses));
            let solvers = Vec::from_iter(free.map(|suspect| suspect.solver.clone()));
            let (failures, covered) =
                hunt.search(self.invocation, &solvers, &mut |_, _, _, _| Ok(()))?;
            rounds += covered.rounds;
            for mut failure in
                failures.into_iter().filter(|failure| failure.row.verdict.is_about_the_solver())
            {
                if !is_caught(&failure.solver, &witnesses) && !self.invocation.engine.is_cancelled()
                {
                    // Under a hunt's short limit, shrinking a time-out would end at one that the true limit allows.
                    if failure.row.verdict != Verdict::TimeLimit {
                        hunt.minimize(self.invocation, &mut failure, EFFORT)?;
                    }
                    witnesses.extend(self.witness(hunt, &failure)?);
                }
            }
        }
        Ok((self.fewest(witnesses), rounds))
    }

    /// Judges every suspect on the input of `failure`. `None` unless that failure happens again, and under the true limits.
    fn witness(&mut self, hunt: &Hunt, failure: &Failure) -> Result<Option<Witness>> {
        let input = &failure.content.input;
        let Some(mut witness) =
            self.judge(hunt, self.problem.clone(), std::slice::from_ref(&failure.solver), input)?
        else {
            return Ok(None);
        };
        let others = self
            .suspects
            .iter()
            .map(|suspect| suspect.solver.clone())
            .filter(|solver| solver.name != failure.solver.name);
        let others = self.judge(
            hunt,
            Problem { reference_time: None, ..hunt.problem.clone() },
            &Vec::from_iter(others),
            input,
        )?;
        witness.failures.extend(
            others
                .into_iter()
                .flat_map(|others| others.failures)
                .filter(|row| row.verdict != Verdict::TimeLimit),
        );
        Ok(Some(witness))
    }

    /// `None` if none of `solvers` fails.
    fn judge(
        &mut self,
        hunt: &Hunt,
        problem: Problem,
        solvers: &[Solver],
        input: &[u8],
    ) -> Result<Option<Witness>> {
        let Invocation { engine, config, .. } = self.invocation;
        let plan =
            hunt.plan(problem, solvers, [("a new input".to_owned(), Input::Bytes(input.to_vec()))]);
        let (mut content, mut failures) = (None, Vec::new());
        engine.run(Job::new(&plan, Keep::Nothing, config), &mut |event| {
            if let Event::Judged(record, row) = event
                && row.standing() == Standing::Failed
                && row.verdict.is_about_the_solver()
            {
                content = record.content.cloned();
                failures.push(row.clone());
            }
            Ok(())
        })?;
        Ok(content.map(|content| Witness { content, failures }))
    }

    fn fewest(&self, mut witnesses: Vec<Witness>) -> Vec<NewTest> {
        witnesses.sort_by_key(|witness| witness.content.input.len());
        let catchers = |suspect: &Suspect| {
            Vec::from_iter(
                (0..witnesses.len()).filter(|&at| witnesses[at].row_of(&suspect.solver).is_some()),
            )
        };
        let mut chosen = cover::fewest(&Vec::from_iter(
            self.suspects.iter().map(catchers).filter(|inputs| !inputs.is_empty()),
        ));
        chosen.sort_unstable();
        let mut tests = Vec::from_iter(
            chosen
                .iter()
                .map(|&at| NewTest { content: witnesses[at].content.clone(), caught: Vec::new() }),
        );
        for suspect in self.suspects {
            let first = tests
                .iter_mut()
                .zip(&chosen)
                .find_map(|(test, &at)| Some((test, witnesses[at].row_of(&suspect.solver)?)));
            first
                .into_iter()
                .for_each(|(test, row)| test.caught.push((suspect.clone(), row.clone())));
        }
        tests
    }
}

impl Witness {
    fn row_of(&self, solver: &Solver) -> Option<&Row> {
        self.failures.iter().find(|row| row.solver == solver.name)
    }
}

fn is_caught(solver: &Solver, witnesses: &[Witness]) -> bool {
    witnesses.iter().any(|witness| witness.row_of(solver).is_some())
}
