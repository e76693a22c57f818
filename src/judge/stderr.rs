//! Which lines of a standard error are worth showing.

use crate::text::show;

const SHOWN: usize = 5;

/// The last few lines, printable, leaving out the stack frames that follow an error.
pub fn telling_lines(stderr: &[u8]) -> Vec<String> {
    let is_frame = |line: &[u8]| {
        let bare = line.trim_ascii_start();
        (bare.len() < line.len() && bare.starts_with(b"at ")) || line.starts_with(b"Node.js v")
    };
    let lines = stderr.split(|&byte| byte == b'\n').filter(|line| !is_frame(line));
    let lines: Vec<_> = lines.map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(SHOWN)..];
    last.iter().map(|line| show::shortened(&show::printable(line), 160)).collect()
}
