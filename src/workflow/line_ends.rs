//! Finds the inputs whose line ends would surprise a solution that reads lines.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::make::Test;
use crate::fs::{self, Blob};
use crate::open::package::PackageCase;
use crate::text::show;

#[derive(Default)]
struct LineEnds {
    has_crlf: bool,
    last_byte: Option<u8>,
}

pub fn check(tests: &[(&PackageCase, Test)]) -> Vec<String> {
    let (mut with_crlf, mut unended) = (Vec::new(), Vec::new());
    for (case, test) in tests {
        let LineEnds { has_crlf, last_byte } = scan(&test.input).unwrap_or_default();
        let name = || fs::with_slashes(&case.path);
        with_crlf.extend(has_crlf.then(name));
        unended.extend(last_byte.is_some_and(|byte| byte != b'\n').then(name));
    }
    let findings = [("have CRLF line ends", with_crlf), ("have no newline at the end", unended)];
    let findings = findings.iter().filter(|(_, names)| !names.is_empty());
    findings
        .map(|(fault, names)| format!("these inputs {fault}: {}", show::some_of(names)))
        .collect()
}

fn scan(file: &Path) -> io::Result<LineEnds> {
    let mut reader = BufReader::with_capacity(64 << 10, Blob::File(file).open()?);
    let mut ends = LineEnds::default();
    while let chunk @ &[first, ..] = reader.fill_buf()? {
        ends.has_crlf |= (ends.last_byte, first) == (Some(b'\r'), b'\n')
            || memchr::memmem::find(chunk, b"\r\n").is_some();
        ends.last_byte = chunk.last().copied();
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(ends)
}
