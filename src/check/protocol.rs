//! Existing checkers and interactors: how each kind is called, and what its answer means.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR_STR, PathBuf};

use crate::model::{Award, Exit, Fault, Protocol, Score};

/// The file in the feedback folder that holds the next pass's input.
pub const NEXT_PASS: &str = "nextpass.in";
const PARTLY: &str = "partially correct (";
const POINTS: &str = "points ";

/// Absolute paths, since the helper may run in another folder.
pub struct Files {
    pub input: PathBuf,
    pub output: PathBuf,
    pub answer: PathBuf,
    pub feedback: PathBuf,
}

/// What a helper left behind when it ended within its limits.
pub struct Reply<'a> {
    pub exit: &'a Exit,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// It looks as if its interpreter met an uncaught error.
    pub has_crash_report: bool,
    /// Reads a file that it may have written in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// What a helper said about an output.
#[derive(Debug, PartialEq, Eq)]
pub enum Said {
    /// With a score, if it gave one.
    Valid(Option<Award>),
    Wrong,
    NextPass,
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
        Protocol::Cms => vec![input, answer, output],
        Protocol::Score => vec![input, output],
    }
}

pub fn reads_output_from_stdin(protocol: Protocol) -> bool {
    protocol == Protocol::Kattis
}

pub fn understand(protocol: Protocol, reply: &Reply<'_>) -> Said {
    match (protocol, reply.exit) {
        (Protocol::Testlib, _) => testlib(reply),
        (Protocol::Kattis, _) => kattis(reply),
        (Protocol::Cms, Exit::Code(0)) => scored(first_line(reply.stdout).map(Award::Share)),
        (Protocol::Score, exit) => {
            match score_line(&[reply.stdout, b"\n", reply.stderr].concat()) {
                said if *exit == Exit::Code(0) => said,
                // Some tools reject an output with an exit code as well.
                Said::Wrong if matches!(exit, Exit::Code(_)) && !reply.has_crash_report => {
                    Said::Wrong
                }
                _ => Said::Nothing(Fault::Exit(exit.clone())),
            }
        }
        (Protocol::Cms, exit) => Said::Nothing(Fault::Exit(exit.clone())),
    }
}

/// Its reasons, wherever it wrote them.
pub fn message(protocol: Protocol, reply: &Reply<'_>) -> Vec<u8> {
    let files = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"].map(reply.feedback);
    let stderr = match reply.stderr.trim_ascii() {
        b"translate:success" => b"the output is correct",
        b"translate:wrong" => b"the output is not correct".as_slice(),
        b"translate:partial" => b"the output is partly correct",
        other => other,
    };
    let is_only_outcome = protocol == Protocol::Cms && first_line(reply.stdout).is_some();
    let streams = [stderr].into_iter().chain((!is_only_outcome).then_some(reply.stdout));
    let texts = files.iter().flatten().map(Vec::as_slice).chain(streams);
    let mut distinct = Vec::new();
    for text in texts.map(<[u8]>::trim_ascii).filter(|text| !text.is_empty()) {
        if !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    distinct.join(b" | ".as_slice())
}

fn scored(award: Option<Award>) -> Said {
    award.map_or(Said::Nothing(Fault::NoNumber), |award| Said::Valid(Some(award)))
}

fn first_line(text: &[u8]) -> Option<Score> {
    Score::parse(String::from_utf8_lossy(text).lines().next()?.trim())
}

/// Goes by the last `Score = N`.
pub fn score_line(text: &[u8]) -> Said {
    let text = String::from_utf8_lossy(text);
    let value = |(at, word): (usize, &str)| {
        let is_word = !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let rest = text[at + word.len()..].trim_start_matches([' ', '\t']).strip_prefix('=')?;
        is_word.then(|| rest.lines().next().unwrap_or_default().split_whitespace().next())
    };
    match text.rmatch_indices("Score").find_map(value).map(|word| word.and_then(Score::parse)) {
        None => Said::Nothing(Fault::NoScoreLine),
        Some(Some(Score::ZERO)) => Said::Wrong,
        Some(score) => scored(score.map(Award::Points)),
    }
}

fn testlib(reply: &Reply<'_>) -> Said {
    let stderr = String::from_utf8_lossy(reply.stderr);
    let rejections = ["wrong answer ", "wrong output format ", "unexpected eof "];
    let starts = [&rejections[..], &["ok ", "FAIL ", POINTS, PARTLY]].concat();
    // A checker may print notes of its own before testlib prints the result.
    let result = stderr.lines().find(|line| starts.iter().any(|start| line.starts_with(start)));
    let after = |start: &str| stderr.lines().find_map(|line| line.strip_prefix(start));
    match (reply.exit, result) {
        // Its exit code is the percentage, and so can be any other result's too.
        (Exit::Code(_), Some(line)) if let Some(rest) = line.strip_prefix(PARTLY) => {
            let percent = rest.split(')').next().and_then(Score::parse);
            scored(percent.map(|percent| Award::Share(percent.divided_by(100))))
        }
        (Exit::Code(7), _) => {
            let number = after(POINTS).and_then(|rest| rest.split_whitespace().next());
            scored(number.and_then(Score::parse).map(Award::Points))
        }
        // Whatever has lost its exit code, as a pipe does, its words are no acceptance.
        (Exit::Code(0), Some(line)) if after("ok ").is_none() && !line.starts_with(POINTS) => {
            if line.starts_with("FAIL ") {
                Said::Nothing(Fault::Exit(Exit::Code(0)))
            } else {
                Said::Wrong
            }
        }
        (Exit::Code(0), None) if speaks_cms(reply) => Said::Nothing(Fault::SpeaksCms),
        (Exit::Code(0), _) => Said::Valid(None),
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
        "partially-correct" => format!("{PARTLY}{})", attribute("pctype")?),
        "points" => "points".to_owned(),
        "fail" => "FAIL".to_owned(),
        _ => "wrong answer".to_owned(),
    };
    let message = rest.split("</result>").next()?;
    Some(format!("{start} {}", quick_xml::escape::unescape(message).unwrap_or(message.into())))
}

/// A CMS checker exits with 0 whatever it finds, and prints its outcome.
fn speaks_cms(reply: &Reply<'_>) -> bool {
    let is_bare_one =
        reply.stdout.split(|&byte| byte == b'\n').next().map(<[u8]>::trim_ascii) == Some(b"1");
    first_line(reply.stdout).is_some_and(|outcome| (Score::ZERO..=Score::ONE).contains(&outcome))
        && (!is_bare_one || reply.stderr.starts_with(b"translate:"))
}

fn kattis(reply: &Reply<'_>) -> Said {
    let number = |name| {
        (reply.feedback)(name).map(|text| Score::parse(String::from_utf8_lossy(&text).trim()))
    };
    let has_next_pass = (reply.feedback)(NEXT_PASS).is_some();
    match (reply.exit, number("score.txt"), number("score_multiplier.txt")) {
        (Exit::Code(42), ..) if has_next_pass => Said::NextPass,
        (Exit::Code(42), None, None) => Said::Valid(None),
        (Exit::Code(42), Some(points), None) => scored(points.map(Award::Points)),
        (Exit::Code(42), None, Some(share)) => scored(share.map(Award::Share)),
        (Exit::Code(42), ..) => Said::Nothing(Fault::NoNumber),
        // Validators of the legacy format often write a score of 0 as they reject.
        (Exit::Code(43), None | Some(Some(Score::ZERO)), None) if !has_next_pass => Said::Wrong,
        (Exit::Code(43), ..) => Said::Nothing(Fault::Contradiction),
        (exit, ..) => Said::Nothing(Fault::Exit(exit.clone())),
    }
}
