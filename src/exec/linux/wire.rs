//! The frames that pass between caserun and a supervisor: a tag, a length and that many bytes.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use crate::exec::Finish;

/// A frame of JSON: a job one way, and a [`Reply`] the other.
pub const MESSAGE: u8 = b'm';
/// A frame of the command's standard output.
pub const OUTPUT: u8 = b'o';

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    Finished(Finish),
    CannotStart(String),
    CannotReadInput(String),
}

pub fn push_frame(frames: &mut Vec<u8>, tag: u8, body: &[u8]) {
    frames.push(tag);
    frames.extend((body.len() as u32).to_le_bytes());
    frames.extend_from_slice(body);
}

pub fn push_message(frames: &mut Vec<u8>, message: &impl Serialize) -> io::Result<()> {
    push_frame(frames, MESSAGE, &serde_json::to_vec(message)?);
    Ok(())
}

/// Reads a frame into `body`, and returns its tag.
pub fn read_frame(source: &mut impl Read, body: &mut Vec<u8>) -> io::Result<u8> {
    let mut header = [0; 5];
    source.read_exact(&mut header)?;
    let [tag @ (MESSAGE | OUTPUT), length @ ..] = header else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    body.resize(u32::from_le_bytes(length) as usize, 0);
    source.read_exact(body)?;
    Ok(tag)
}
