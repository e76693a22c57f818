//! Picks out what is worth showing of a standard error or a dialogue.

use memchr::memmem;

use crate::text::show;

const LINES_SHOWN: usize = 10;
/// In a line of a sanitizer or of the standard library, each comes just before the cause of a crash.
const CAUSE_SIGNS: [&str; 4] = ["Assertion ", "runtime error: ", "ERROR: ", "Error: attempt"];
const LONGEST_PLACE: usize = 100;
const LONGEST_CAUSE: usize = 600;

fn lines_of(text: &[u8]) -> Vec<String> {
    let text = show::without_colours(text);
    let text = text.trim_ascii_end();
    text.split(|&byte| byte == b'\n').filter(|_| !text.is_empty()).map(with_whole_cause).collect()
}

fn cause_in(line: &[u8]) -> Option<usize> {
    CAUSE_SIGNS.iter().filter_map(|sign| memmem::find(line, sign.as_bytes())).min()
}

/// A long line usually loses its end. A cause often comes last, after a whole signature, so such a line
/// loses its middle instead.
fn with_whole_cause(line: &[u8]) -> String {
    let Some(start) = cause_in(line) else { return show::line(line) };
    let (place, cause) = line.split_at(start);
    let cause = show::one_line(cause, LONGEST_CAUSE);
    if place.len() <= LONGEST_PLACE {
        return format!("{}{cause}", show::printable(place));
    }
    let names_a_line = |word: &&[u8]| matches!(word, [.., b'0'..=b'9', b':']);
    let place = place.split(u8::is_ascii_whitespace).find(names_a_line).unwrap_or_default();
    format!("{} … {cause}", show::one_line(place, LONGEST_PLACE)).trim_start().to_owned()
}

pub(super) fn last_lines(text: &[u8]) -> Vec<String> {
    last(lines_of(text), LINES_SHOWN)
}

/// The last `count` lines, after a mark if there were more.
fn last(mut lines: Vec<String>, count: usize) -> Vec<String> {
    let surplus = lines.len().saturating_sub(count);
    // A cause may be followed by many lines on the objects that took part.
    let cause = lines.drain(..surplus).rfind(|line| cause_in(line.as_bytes()).is_some());
    cause.into_iter().chain((surplus > 0).then(|| "…".to_owned())).chain(lines).collect()
}

/// The cause and the place of a crash, after the last lines that the program itself printed.
pub(super) fn telling_lines(stderr: &[u8]) -> Vec<String> {
    let mut lines = lines_of(stderr);
    lines.retain(|line| !line.is_empty() && !is_boilerplate(line));
    let Some(start) = lines.iter().position(|line| starts_a_report(line)) else {
        return last(without_deep_frames(lines), LINES_SHOWN);
    };
    let report = lines.split_off(start);
    let end = report.iter().position(|line| ends_a_report(line)).unwrap_or(report.len());
    let mut report = without_deep_frames(report[..end].to_vec());
    report.truncate(LINES_SHOWN);
    [last(lines, (LINES_SHOWN - report.len()).min(3)), report].concat()
}

/// Of the runtimes that name an error first. Python names it last.
fn starts_a_report(line: &str) -> bool {
    let starts = ["Exception in thread ", "panic: ", "fatal error: ", "Unhandled Exception"];
    let signs = ["==ERROR: ", ": runtime error: ", " panicked at "];
    starts.iter().any(|start| line.starts_with(start))
        || signs.iter().any(|sign| line.contains(sign))
}

/// Where a sanitizer goes on to its map of the memory, or a runtime repeats itself.
fn ends_a_report(line: &str) -> bool {
    let ends = ["SUMMARY: ", "Shadow bytes", "[ERROR] FATAL", "runtime stack:"];
    ends.iter().any(|end| line.starts_with(end)) || line.contains(" is located ")
}

fn is_boilerplate(line: &str) -> bool {
    let starts = ["Node.js v", "=========", "note: run with `RUST_BACKTRACE", "AddressSanitizer"];
    starts.iter().any(|start| line.starts_with(start))
}

/// Keeps the first frame of each stack, and the first that is in the user's own code.
fn without_deep_frames(mut lines: Vec<String>) -> Vec<String> {
    let runtimes = ["at java.", "at jdk.", "at kotlin.", "at System.", "node:"];
    let system = ["/usr/", "/lib/", "sanitizer", "sysdeps", "nptl/", "stdlib/"];
    let libraries = [&runtimes[..], &system].concat();
    let mut depth = 0;
    let mut has_own_frame = false;
    lines.retain(|line| {
        let bare = line.trim_start();
        if bare.len() == line.len() || !(bare.starts_with("at ") || bare.starts_with('#')) {
            depth = 0;
            has_own_frame = false;
            return true;
        }
        depth += 1;
        let is_own = !libraries.iter().any(|sign| line.contains(sign));
        let is_kept = depth == 1 || (is_own && !has_own_frame);
        has_own_frame |= is_own;
        is_kept
    });
    lines
}
