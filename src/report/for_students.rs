//! Explains a failure to the student: without flags, without caserun's own paths, and without the teacher's code.

use std::path::Path;

use regex_lite::{Regex, escape};

use super::teachers_code::TeachersCode;
use super::words;
use crate::fs;
use crate::model::{Cause, Hint, Leniency, PassPolicy, Record, Ruling};
use crate::text::show;

pub struct Explainer {
    code: TeachersCode,
    /// The folders in which a student's files are built and run.
    own_folders: Option<Regex>,
}

impl Explainer {
    pub fn new(code: TeachersCode, cache: &Path, output: &Path) -> Self {
        let spellings = |root: &Path| {
            let paths = [std::path::absolute(root).unwrap_or_default(), fs::resolve(root)];
            paths.map(|path| escape(&show::path(&path))).join("|")
        };
        let in_cache = r"~(?:entries~\w+~\w+|drafts~\w+)(?:~files|~program|~tmp~\d+|~tmp)?";
        let in_output = r"~(?:[^ ]*?~)?worker-\d+(?:~solver|~helper)?";
        let [in_cache, in_output] =
            [in_cache, in_output].map(|part| format!("{part}~?(?:\\.~)?").replace('~', r"[/\\]"));
        let pattern =
            format!("(?:{}){in_cache}|(?:{}){in_output}", spellings(cache), spellings(output));
        Self { code, own_folders: Regex::new(&pattern).ok() }
    }

    /// Empty if there is nothing to say beyond the verdict.
    pub fn explain(&self, record: &Record<'_>) -> Vec<String> {
        let mut outcome = record.outcome.clone();
        let advice = outcome.hint.take().and_then(|hint| advice(&hint));
        if let Ruling::Failed(cause) = &mut outcome.ruling {
            match &mut **cause {
                Cause::NothingHandedIn => return Vec::new(),
                Cause::DoesNotCompile(log) | Cause::SetupFailed(log) => self.code.hide_in(log),
                // The reason may quote any line of a log.
                Cause::Excused(reason)
                | Cause::CannotBuild(reason)
                | Cause::HelperFailed { message: reason, .. } => self.hide_in_line(reason),
                _ => {}
            }
        }
        if let Some(evidence) = &mut outcome.evidence {
            self.code.hide_in(&mut evidence.stderr);
            self.code.hide_in(&mut evidence.output);
            evidence.failed_tests.iter_mut().for_each(|test| self.hide_in_line(&mut test.message));
        }
        let mut lines = words::details(&Record { outcome: &outcome, ..*record });
        lines.retain(|line| !line.starts_with("  why: caserun "));
        if lines.is_empty() {
            lines.push(words::message(&outcome, PassPolicy::default()));
        }
        lines.extend(advice.map(|advice| format!("  help: {advice}")));
        let plain = |line: String| {
            self.own_folders
                .as_ref()
                .map_or(line.clone(), |folders| folders.replace_all(&line, "").into_owned())
        };
        lines.into_iter().map(plain).collect()
    }

    /// `line` may be the lines of a log, joined by bars.
    fn hide_in_line(&self, line: &mut String) {
        let mut parts = Vec::from_iter(line.split(" | ").map(str::to_owned));
        self.code.hide_in(&mut parts);
        *line = parts.join(" | ").trim_start().to_owned();
    }
}

/// `None` for a hint that only the teacher can act on.
fn advice(hint: &Hint) -> Option<String> {
    let difference = match hint {
        Hint::Lenient { forgives: Leniency::Spacing, .. } => "the spaces and line ends differ",
        Hint::Lenient { forgives: Leniency::Encoding, .. } => "the encoding differs",
        Hint::Lenient { forgives: Leniency::LetterCase, .. } => "capital and small letters differ",
        Hint::Lenient { forgives: Leniency::Rounding(_), .. } => "the last decimals differ",
        Hint::Inherited(_)
        | Hint::Runtime(_)
        | Hint::NoAnswerForInteractor
        | Hint::ByteOrderMarkInInput => return None,
        other => return Some(words::hint(other)),
    };
    Some(format!("only {difference}"))
}
