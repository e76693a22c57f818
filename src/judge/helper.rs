//! Running a program that helps to judge, and learning what it said.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use super::{Judge, Step, open_file};
use crate::build::{Runnable, is_crash_report};
use crate::check::protocol::{self, Files, Reply, Said};
use crate::exec::{Launch, Purpose};
use crate::fs::{self, Blob};
use crate::model::{Cause, Exceeded, Fault, Finish, Helper, Limits, Role};
use crate::store::{Output, Sink};
use crate::text::show;

const LONGEST_MESSAGE: usize = 400;
const LONGEST_FEEDBACK: u64 = 1 << 20;

/// One run of a helper.
pub(super) struct Call {
    pub finish: Finish,
    pub stdout: Output,
    pub stderr: Vec<u8>,
}

/// What a checker or an interactor has found, and in which words.
pub(super) struct Assessment {
    pub role: Role,
    pub said: Said,
    pub words: Vec<u8>,
    /// What it has written for the judges, which is all that a claim can be about.
    pub remark: Vec<u8>,
}

impl Judge<'_> {
    pub(super) fn helper_launch(
        &self,
        program: &Runnable,
        arguments: Vec<OsString>,
        time_limit: Duration,
    ) -> Step<Launch> {
        let private = program.is_source().then(|| self.scratch.empty_folder("helper"));
        let private = self.in_scratch(private.transpose())?;
        if let Some((files, folder)) = program.working_files().zip(private.as_ref()) {
            self.in_scratch(fs::copy_tree(files, folder))?;
        }
        let launch = program.launch(arguments, Limits::for_helper(time_limit), private.as_deref());
        Ok(Launch { purpose: Purpose::Helping, ..launch })
    }

    pub(super) fn call(
        &mut self,
        program: &Runnable,
        launch: &Launch,
        input: Option<Blob<'_>>,
    ) -> Step<Call> {
        let _reserved = self.reserve_folder(program);
        let mut stdout = Sink::new(self.scratch);
        let finish =
            self.execute(program, launch, input.map(open_file).transpose()?, &mut stdout)?;
        Ok(Call::new(finish, stdout.finish()))
    }
}

impl Call {
    pub fn new(finish: Finish, stdout: Output) -> Self {
        Self { stderr: finish.stderr.to_bytes(), stdout, finish }
    }

    /// `judged` is the start of the output that it was asked about.
    pub fn assessment(
        &self,
        role: Role,
        helper: &Helper,
        files: &Files,
        judged: &[u8],
    ) -> Assessment {
        let exit = &self.finish.exit;
        let stdout = self.stdout.start();
        let has_crash_report = !self.finish.is_success() && is_crash_report(&self.stderr, judged);
        let feedback = &|name: &str| read_feedback(&files.feedback.join(name));
        let reply = Reply { exit, stdout, stderr: &self.stderr, has_crash_report, feedback };
        let said = match over_limit(&self.finish, helper.time_limit) {
            Some(fault) => Said::Nothing(fault),
            None => protocol::understand(helper.protocol, &reply),
        };
        Assessment {
            role,
            said,
            words: protocol::message(helper.protocol, &reply),
            remark: feedback("judgemessage.txt").unwrap_or_default(),
        }
    }
}

/// Why a helper that must simply succeed has not.
pub(super) fn failure_of(role: Role, finish: &Finish, time_limit: Duration) -> Option<Cause> {
    let exit = || (!finish.is_success()).then(|| Fault::Exit(finish.exit.clone()));
    let fault = over_limit(finish, time_limit).or_else(exit)?;
    let lines = super::stderr::telling_lines(&finish.stderr.to_bytes());
    Some(Cause::HelperFailed { role, fault, message: in_brief(lines.join(" | ").as_bytes()) })
}

pub(super) fn in_brief(words: &[u8]) -> String {
    show::one_line(words, LONGEST_MESSAGE)
}

fn over_limit(finish: &Finish, time_limit: Duration) -> Option<Fault> {
    finish.exceeded.map(|exceeded: Exceeded| match exceeded.is_time() {
        true => Fault::OverTime(time_limit),
        false => Fault::OverSpace,
    })
}

pub(super) fn read_feedback(file: &Path) -> Option<Vec<u8>> {
    fs::read_start(Blob::File(file), LONGEST_FEEDBACK).ok()
}
