//! A solver that talks to an interactor.
//!
//! The first rule that fits decides: the interactor failed; it rejected before the solver had ended;
//! the solver broke a limit or crashed; whatever the interactor said.

use std::ffi::OsString;

use super::attempt::{Attempt, Turn};
use super::helper::Call;
use super::{Judge, Step, stop_for};
use crate::check::protocol::{self, Said};
use crate::exec::{Launch, Pair, PairFinish, Side};
use crate::fs::Blob;
use crate::model::{Clipped, Exceeded, Finish, Helper, Role};
use crate::store::Output;

impl Judge<'_> {
    pub(super) fn interact(
        &mut self,
        turn: &Turn<'_>,
        solver: &Launch,
        interactor: &Helper,
        dialogue: Option<&mut Clipped>,
    ) -> Step<Attempt> {
        let output = self.in_scratch(self.scratch.copy(Blob::Bytes(b""), "interactor-output"))?;
        let files = self.files(turn.input, Blob::File(&output), turn.answer, turn.pass)?;
        let program = self.runnable(&interactor.program)?;
        let mut arguments = protocol::arguments(interactor.protocol, &files);
        arguments.extend(interactor.arguments.iter().map(OsString::from));
        let mut launch = self.helper_launch(program, arguments, interactor.time_limit)?;
        launch.arguments.extend(turn.case.extra.checker_arguments.iter().map(OsString::from));

        let assessment_of = |finish: &Finish| {
            let call = Call::new(finish.clone(), Vec::new().into());
            call.assessment(Role::Interactor, interactor, &files, b"")
        };
        let is_content =
            |finish: &Finish| matches!(assessment_of(finish).said, Said::Valid(_) | Said::NextPass);
        let pair = Pair { solver, interactor: &launch, is_content: &is_content, dialogue };
        let PairFinish { solver, interactor, first } =
            self.executor.run_pair(pair).map_err(|(side, failure)| {
                stop_for(failure, if side == Side::Solver { turn.program } else { program })
            })?;

        let assessment = assessment_of(&interactor);
        // An interactor that was left waiting for ever is not to blame for how it then ends.
        let has_stalled = first == Side::Solver
            && matches!(solver.exceeded, Some(Exceeded::Deadlock | Exceeded::IdleTime));
        let outranks_solver = match assessment.said {
            Said::Nothing(_) => !has_stalled,
            Said::Wrong => first == Side::Interactor,
            Said::Valid(_) | Said::NextPass => false,
        };
        let output = self.in_scratch(Output::read(Blob::File(&output), self.scratch))?;
        let attempt = Attempt::new(solver, output);
        let finish = if outranks_solver { None } else { attempt.finish };
        Ok(Attempt { finish, assessment: Some(assessment), ..attempt })
    }
}
