//! A solver whose processes talk to a manager.
//!
//! The first rule that fits decides: the manager failed or rejected before it could know of a failure of
//! the solver's; a process broke a limit or crashed; whatever the manager said.

use std::ffi::OsString;
use std::path::PathBuf;

use super::attempt::{Attempt, Turn};
use super::helper::{Assessment, Call};
use super::{Judge, Step, stop_for};
use crate::check::protocol::{Files, Said};
use crate::exec::{Launch, Managed, ManagedFinish, Side};
use crate::fs::{self, Blob};
use crate::model::{Award, Channel, Checker, Communication, Exit, Finish, Limits, Role, Score};
use crate::store::Output;

/// A manager finds the input under this name, as well as on its standard input.
const INPUT: &str = "input.txt";

impl Judge<'_> {
    pub(super) fn communicate(&mut self, turn: &Turn<'_>, how: &Communication) -> Step<Attempt> {
        let processes = (0..how.processes).map(|number| self.process(turn, how, number));
        let processes = processes.collect::<Step<Vec<_>>>()?;
        let folder = self.in_scratch(self.scratch.empty_folder("manager"))?;
        let input = folder.join(INPUT);
        self.in_scratch(fs::copy(turn.input, &input))?;
        let output = self.in_scratch(self.scratch.copy(Blob::Bytes(b""), "manager-output"))?;
        let files = self.files(Blob::File(&input), Blob::File(&output), turn.answer, turn.pass)?;

        let program = self.runnable(&how.manager.program)?;
        let limits = Limits::for_helper(how.manager.time_limit);
        let mut launch = program.launch(Vec::new(), limits, Some(&folder));
        launch.arguments.extend(processes.iter().flat_map(|(_, pipes)| pipes).map(OsString::from));
        launch.largest_file = Some(limits.output);

        let has_last_word = turn.case.problem.checker == Checker::Interactor;
        let assess = |finish: &Finish| assessment(finish, how, &files, has_last_word);
        let is_content = &|finish: &Finish| is_content(&assess(finish).said);
        let (manager, processes, channel) = (&launch, &processes[..], how.channel);
        let managed =
            Managed { manager, input: &input, output: &output, processes, channel, is_content };
        let ManagedFinish { solver, manager } =
            self.executor.run_managed(managed).map_err(|(side, failure)| {
                stop_for(failure, if side == Side::Solver { turn.program } else { program })
            })?;

        let output = self.in_scratch(Output::read(Blob::File(&output), self.scratch))?;
        let attempt = Attempt::new(solver, output);
        let outranks_solver = manager.as_ref().is_some_and(|finish| !is_content(finish));
        let finish = if outranks_solver { None } else { attempt.finish };
        Ok(Attempt { finish, assessment: manager.as_ref().map(assess), ..attempt })
    }

    /// One process of the solver, with the paths of its pipes to the manager and from it.
    fn process(
        &self,
        turn: &Turn<'_>,
        how: &Communication,
        number: usize,
    ) -> Step<(Launch, [PathBuf; 2])> {
        let mut launch = self.solver_launch(turn, &format!("solver-{number}"))?;
        let folder = self.in_scratch(self.scratch.empty_folder(&format!("pipes-{number}")))?;
        let [up, down] = ["to-manager", "from-manager"].map(|name| folder.join(name));
        if how.channel == Channel::Arguments {
            launch.arguments.extend([&down, &up].map(OsString::from));
        }
        launch.arguments.extend((how.processes > 1).then(|| number.to_string().into()));
        if let Some(confinement) = &mut launch.confinement {
            confinement.writable.push(folder.into());
        }
        Ok((launch, [up, down]))
    }
}

fn is_content(said: &Said) -> bool {
    matches!(said, Said::Valid(award) if *award != Some(Award::Share(Score::ZERO)))
}

/// A manager without the last word only writes the output that a checker then reads.
fn assessment(
    finish: &Finish,
    how: &Communication,
    files: &Files,
    has_last_word: bool,
) -> Assessment {
    let printed = fs::read_start(Blob::File(&files.output), 4096).unwrap_or_default();
    let said = Call::new(finish.clone(), printed.into()).assessment(
        Role::Manager,
        &how.manager,
        files,
        b"",
    );
    if finish.exit == Exit::Signal("SIGPIPE".to_owned()) {
        let words = b"it stopped reading before the manager had finished".to_vec();
        return Assessment { said: Said::Wrong, words, ..said };
    }
    if finish.is_success() && !has_last_word {
        Assessment { said: Said::Valid(None), ..said }
    } else {
        said
    }
}
