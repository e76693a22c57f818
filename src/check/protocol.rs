//! Existing checker programs: how each kind is called, and what its answer means.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, PathBuf};

use crate::model::{Exit, Fault, Protocol};

/// Absolute paths, since the checker may run in another folder.
pub struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: PathBuf,
    pub feedback: PathBuf,
}

/// What a checker left behind when it ended within its limits.
pub struct Reply<'a> {
    pub exit: &'a Exit,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// It looks as if its interpreter met an uncaught error.
    pub has_crash_report: bool,
    /// Reads a file that it may have written in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// What a checker said about an output.
#[derive(Debug, PartialEq, Eq)]
pub enum Said {
    Right,
    Wrong,
    /// It failed, which says nothing about the output.
    Nothing(Fault),
}

/// The arguments that come before the user's own.
pub fn arguments(protocol: Protocol, files: &Files) -> Vec<OsString> {
    let [input, output, answer, mut feedback] =
        [&files.input, &files.output, &files.answer, &files.feedback].map(OsString::from);
    // Kattis validators add a file's name to this as plain text.
    feedback.push(MAIN_SEPARATOR_STR);
    match protocol {
        Protocol::Testlib => vec![input, output, answer],
        Protocol::Kattis => vec![input, answer, feedback],
    }
}

pub fn reads_output_from_stdin(protocol: Protocol) -> bool {
    protocol == Protocol::Kattis
}

pub fn understand(protocol: Protocol, reply: &Reply<'_>) -> Said {
    match protocol {
        Protocol::Testlib => testlib(reply),
        Protocol::Kattis => kattis(reply),
    }
}

/// Its reasons, wherever it wrote them.
pub fn message(reply: &Reply<'_>) -> Vec<u8> {
    let files = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"].map(reply.feedback);
    let texts = files.iter().flatten().map(Vec::as_slice).chain([reply.stderr, reply.stdout]);
    let mut distinct = Vec::new();
    for text in texts.map(<[u8]>::trim_ascii).filter(|text| !text.is_empty()) {
        if !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    distinct.join(b" | ".as_slice())
}

fn testlib(reply: &Reply<'_>) -> Said {
    let stderr = String::from_utf8_lossy(reply.stderr);
    let starts = ["ok ", "wrong answer ", "wrong output format ", "unexpected eof ", "FAIL "];
    // A checker may print notes of its own before testlib prints the result.
    let is_result = |line: &&str| {
        starts
            .iter()
            .chain(&["points ", "partially correct ("])
            .any(|start| line.starts_with(start))
    };
    let result = stderr.lines().find(is_result);
    match (reply.exit, result) {
        (Exit::Code(_), Some(line)) if line.starts_with("partially correct (") => {
            Said::Nothing(Fault::Unsupported)
        }
        (Exit::Code(7), _) => Said::Nothing(Fault::Unsupported),
        (Exit::Code(0), None) if speaks_cms(reply) => Said::Nothing(Fault::SpeaksCms),
        (Exit::Code(0), _) => Said::Right,
        // An interpreter that meets an exception or no script exits with 1 or 2 as well.
        (Exit::Code(1 | 2), None) if reply.has_crash_report => Said::Nothing(Fault::Crashed),
        (Exit::Code(1 | 2 | 4 | 8), _) => Said::Wrong,
        (exit, _) => Said::Nothing(Fault::Exit(exit.clone())),
    }
}

/// What testlib would have printed, had it not been told to write this XML report.
pub fn testlib_report_as_printed(report: &[u8]) -> Option<String> {
    let report = String::from_utf8_lossy(report);
    let (attributes, rest) = report.split_once("<result ")?.1.split_once('>')?;
    let attribute =
        |name: &str| attributes.split_once(&format!("{name} = \""))?.1.split('"').next();
    let start = match attribute("outcome")? {
        "accepted" => "ok".to_owned(),
        "partially-correct" => format!("partially correct ({})", attribute("pctype")?),
        "points" => "points".to_owned(),
        "fail" => "FAIL".to_owned(),
        _ => "wrong answer".to_owned(),
    };
    let message = rest.split("</result>").next()?;
    Some(format!("{start} {}", quick_xml::escape::unescape(message).unwrap_or(message.into())))
}

/// A CMS checker exits with 0 whatever it finds, and prints its outcome.
fn speaks_cms(reply: &Reply<'_>) -> bool {
    let stdout = String::from_utf8_lossy(reply.stdout);
    let first_line = stdout.lines().next().unwrap_or_default().trim();
    let is_outcome = first_line.parse::<f64>().is_ok_and(|outcome| (0.0..=1.0).contains(&outcome));
    is_outcome && (first_line != "1" || reply.stderr.starts_with(b"translate:"))
}

fn kattis(reply: &Reply<'_>) -> Said {
    let has = |name| (reply.feedback)(name).is_some();
    match reply.exit {
        Exit::Code(42 | 43)
            if ["nextpass.in", "score.txt", "score_multiplier.txt"].into_iter().any(has) =>
        {
            Said::Nothing(Fault::Unsupported)
        }
        Exit::Code(42) => Said::Right,
        Exit::Code(43) => Said::Wrong,
        exit => Said::Nothing(Fault::Exit(exit.clone())),
    }
}
