//! The pipe from one program of a pair to the other.
//!
//! caserun holds both ends too. So neither program ever gets SIGPIPE, and a reader sees the end of
//! its input only when caserun decides that it should.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Mutex, PoisonError};
use std::thread::{Scope, ScopedJoinHandle};

use super::os;
use crate::model::Clipped;

pub struct Wire<'scope> {
    writer: Option<PipeWriter>,
    reader: Option<PipeReader>,
    /// Ends early, with true, if there is too much to throw away.
    drain: Option<ScopedJoinHandle<'scope, bool>>,
}

/// Writes down what passes through two wires, with a sign for the speaker before each line.
pub struct Transcript<'a> {
    text: &'a mut Clipped,
    /// The sign of a line that has not ended.
    open_line: Option<&'static str>,
}

impl<'a> Transcript<'a> {
    pub fn new(text: &'a mut Clipped) -> Self {
        Self { text, open_line: None }
    }

    fn note(&mut self, sign: &'static str, bytes: &[u8]) {
        let mut noted = Vec::new();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.open_line != Some(sign) {
                noted.extend(self.open_line.map(|_| b'\n'));
                noted.extend(sign.bytes());
            }
            noted.extend(line);
            self.open_line = (!line.ends_with(b"\n")).then_some(sign);
        }
        self.text.push(&noted);
    }
}

impl<'scope> Wire<'scope> {
    /// With a transcript, all that passes is noted there after `sign`.
    pub fn new(
        scope: &'scope Scope<'scope, '_>,
        transcript: Option<&'scope Mutex<Transcript<'_>>>,
        sign: &'static str,
    ) -> io::Result<Self> {
        let (mut reader, writer) = os::roomy_pipe()?;
        if let Some(transcript) = transcript {
            let (far_reader, far_writer) = os::roomy_pipe()?;
            let near_reader = std::mem::replace(&mut reader, far_reader);
            let note = move |bytes: &[u8]| {
                transcript.lock().unwrap_or_else(PoisonError::into_inner).note(sign, bytes);
            };
            scope.spawn(move || relay(near_reader, far_writer, note));
        }
        Ok(Self { writer: Some(writer), reader: Some(reader), drain: None })
    }

    pub fn reading_end(&self) -> io::Result<PipeReader> {
        self.reader.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.try_clone()
    }

    pub fn writing_end(&self) -> io::Result<PipeWriter> {
        self.writer.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.try_clone()
    }

    /// Lets the reader see the end of its input, once the writer has gone.
    pub fn hang_up(&mut self) {
        self.writer = None;
    }

    /// Once the reader has gone, throws away up to `most` bytes, so that the writer does not block.
    pub fn drain(&mut self, scope: &'scope Scope<'scope, '_>, most: u64) {
        let Ok(reader) = self.reading_end() else { return };
        let discard = move || io::copy(&mut reader.take(most.saturating_add(1)), &mut io::sink());
        self.drain = Some(scope.spawn(move || discard().is_ok_and(|count| count > most)));
    }

    /// True once, when more was written than `drain` would take.
    pub fn has_overflowed(&mut self) -> bool {
        let ended = self.drain.take_if(|drain| drain.is_finished());
        ended.is_some_and(|drain| drain.join().unwrap_or(false))
    }
}

fn relay(mut from: PipeReader, mut to: PipeWriter, note: impl Fn(&[u8])) -> io::Result<()> {
    let mut chunk = vec![0; 64 << 10];
    loop {
        let length = from.read(&mut chunk)?;
        if length == 0 {
            return Ok(());
        }
        note(&chunk[..length]);
        to.write_all(&chunk[..length])?;
    }
}
