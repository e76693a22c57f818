//! testlib takes a checker's fourth argument for a report file. It overwrites that file, and no
//! longer prints its result. Neither may cost the user a file, or a case its verdict.

use std::ffi::OsString;
use std::path::{Path, is_separator};

use super::helper::{Call, read_feedback};
use super::{Judge, Step};
use crate::check::protocol::{self, Files};
use crate::fs::{self, Blob};
use crate::model::{Helper, Protocol};

/// What testlib prints in place of its result.
const NOTICE: &[u8] = b"See file to check exit message";
/// Makes the report say what the result is, and not only the message.
const XML_FLAG: &str = "-appes";

impl Judge<'_> {
    pub(super) fn call_sparing_files(
        &mut self,
        checker: &Helper,
        files: &Files,
        of_case: &[String],
    ) -> Step<Call> {
        let mut arguments: Vec<_> = checker.arguments.iter().map(OsString::from).collect();
        let Some(index) = report_argument(checker) else {
            return self.call_checker(checker, files, &arguments, of_case, None);
        };
        let word = &checker.arguments[index];
        let named = checker.program.path_of(word);
        let is_users_file = self.runnable(&checker.program)?.fingerprint.covers(&named);
        let folder = self.in_scratch(self.scratch.empty_folder("report"))?;
        let stand_in = folder.join(named.file_name().unwrap_or("report".as_ref()));
        let lay_out =
            || if is_users_file { fs::copy(Blob::File(&named), &stand_in) } else { Ok(()) };

        if is_users_file {
            arguments[index] = stand_in.clone().into();
        }
        self.in_scratch(lay_out())?;
        let call = self.call_checker(checker, files, &arguments, of_case, None)?;
        if !call.stderr.trim_ascii_end().ends_with(NOTICE) {
            return Ok(call);
        }

        // The word may be a number that the checker also reads, so it stays as it is, and the
        // checker runs where a report of that name disturbs nobody.
        if word.contains(is_separator) {
            arguments[index] = stand_in.clone().into();
        } else if !is_users_file {
            let _ = std::fs::remove_file(&named);
        }
        if !checker.arguments.iter().any(|word| word.eq_ignore_ascii_case(XML_FLAG)) {
            arguments.insert(index + 1, XML_FLAG.into());
        }
        self.in_scratch(lay_out())?;
        let call = self.call_checker(checker, files, &arguments, of_case, Some(&folder))?;
        Ok(Call { stderr: reported(&stand_in).unwrap_or(call.stderr), ..call })
    }
}

fn reported(report: &Path) -> Option<Vec<u8>> {
    protocol::testlib_report_as_printed(&read_feedback(report)?).map(String::into_bytes)
}

/// Which of the user's arguments comes fourth, once testlib has taken its own options out.
fn report_argument(checker: &Helper) -> Option<usize> {
    let is_option = |word: &String| ["--testset", "--group"].contains(&word.as_str());
    let index = 2 * checker.arguments.iter().step_by(2).take_while(|word| is_option(word)).count();
    (checker.protocol == Protocol::Testlib && index < checker.arguments.len()).then_some(index)
}
