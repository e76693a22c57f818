//! A command's standard error: keeping a bounded part of it, and reading the cause of a crash.

use serde::{Deserialize, Serialize};

use crate::text::show;

const KEPT_AT_EACH_END: usize = 2 << 10;
const TELLING_LINES: usize = 5;

/// Both ends, since Java and Node name the error first, and Python last.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Stderr {
    bytes: Vec<u8>,
    has_gap: bool,
}

impl Stderr {
    #[cfg(all(target_os = "linux", not(portable)))]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * KEPT_AT_EACH_END {
            self.bytes.drain(KEPT_AT_EACH_END..self.bytes.len() - KEPT_AT_EACH_END);
            self.has_gap = true;
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn mentions(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes, text.as_bytes()).is_some()
    }

    /// The last few lines, printable, leaving out the stack frames that follow an error.
    pub fn telling_lines(&self) -> Vec<String> {
        let is_line_end = |&byte: &u8| byte == b'\n';
        let (head, tail) = self.bytes.split_at(if self.has_gap { KEPT_AT_EACH_END } else { 0 });
        // The line that the gap cuts into is dropped, unless it is all there is.
        let is_cut = self.has_gap && tail.trim_ascii_end().contains(&b'\n');
        let lines =
            head.split(is_line_end).chain(tail.split(is_line_end).skip(usize::from(is_cut)));
        let is_frame = |line: &[u8]| {
            let bare = line.trim_ascii_start();
            (bare.len() < line.len() && b"at ".starts_with(&bare[..bare.len().min(3)]))
                || line.starts_with(b"Node.js v")
        };
        let lines = lines.filter(|line| !is_frame(line)).map(<[u8]>::trim_ascii);
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        let last = &lines[lines.len().saturating_sub(TELLING_LINES)..];
        last.iter().map(|line| show::shortened(&show::printable(line), 160)).collect()
    }

    /// What to do about a runtime that does not go by the stack limit.
    pub fn advice(&self) -> Option<&'static str> {
        let advice = [
            ("java.lang.StackOverflowError", "Java has a stack limit of its own: pass -Xss256m"),
            (
                "Maximum call stack size",
                "Node has a stack limit of its own: pass --stack-size=200000",
            ),
        ];
        advice.into_iter().find_map(|(sign, advice)| self.mentions(sign).then_some(advice))
    }

    /// Whether an interpreter is reporting an uncaught error, or a script that it cannot load.
    pub fn is_crash_report(&self) -> bool {
        const SIGNS: [&str; 10] = [
            "Traceback (most recent call last):",
            "  File \"",
            ": can't open file '",
            ": Syntax error: ",
            ": syntax error near ",
            "Exception in thread \"main\"",
            "Could not find or load main class",
            "error: compilation failed",
            "\nNode.js v",
            "aborted due to compilation errors",
        ];
        SIGNS.iter().any(|sign| self.mentions(sign))
    }
}
