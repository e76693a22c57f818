//! What passes between caserun and a supervisor. Each frame is a tag, a length and that many bytes.

use std::io::{self, ErrorKind, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

use crate::exec::Launch;
use crate::exec::limit::Activity;
use crate::model::Finish;

const JSON: u8 = b'm';
const STDOUT: u8 = b'o';
const STDERR: u8 = b'e';
const HEADER_LENGTH: usize = 5;
const STREAMS_SPACE: usize = rustix::cmsg_space!(ScmRights(2));

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The program's standard input comes with it, if it has one, and then its standard output, if
    /// it is one of a pair.
    Run(Box<Launch>),
    /// It may cross with the program's own end, and then means nothing.
    Kill,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    Activity(Activity),
    Finished { finish: Finish, stderr_omitted: u64 },
    CannotStart(String),
}

/// From the supervisor.
pub enum Frame<'a> {
    Stdout(&'a [u8]),
    Stderr(&'a [u8]),
    Reply(Reply),
}

impl Frame<'_> {
    pub fn push_to(&self, frames: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Self::Stdout([]) | Self::Stderr([]) => {}
            Self::Stdout(bytes) => push(frames, STDOUT, bytes),
            Self::Stderr(bytes) => push(frames, STDERR, bytes),
            Self::Reply(reply) => push(frames, JSON, &serde_json::to_vec(reply)?),
        }
        Ok(())
    }
}

fn push(frames: &mut Vec<u8>, tag: u8, body: &[u8]) {
    frames.push(tag);
    frames.extend((body.len() as u32).to_le_bytes());
    frames.extend_from_slice(body);
}

pub fn read_frame<'a>(source: &mut impl Read, body: &'a mut Vec<u8>) -> io::Result<Frame<'a>> {
    let mut header = [0; HEADER_LENGTH];
    source.read_exact(&mut header)?;
    let [tag @ (JSON | STDOUT | STDERR), length @ ..] = header else {
        return Err(ErrorKind::InvalidData.into());
    };
    body.resize(u32::from_le_bytes(length) as usize, 0);
    source.read_exact(body)?;
    Ok(match tag {
        STDOUT => Frame::Stdout(body),
        STDERR => Frame::Stderr(body),
        _ => Frame::Reply(serde_json::from_slice(body)?),
    })
}

/// Open files travel with the request, so that a program reads the very file that caserun checked.
pub fn send_request(
    mut socket: &UnixStream,
    request: &Request,
    streams: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut frame = Vec::new();
    push(&mut frame, JSON, &serde_json::to_vec(request)?);
    let mut space = [MaybeUninit::uninit(); STREAMS_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !streams.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(streams));
    }
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(&frame)], &mut attached, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

pub fn receive_request(mut socket: &UnixStream) -> io::Result<(Request, Vec<OwnedFd>)> {
    let mut header = [0; HEADER_LENGTH];
    let mut space = [MaybeUninit::uninit(); STREAMS_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut header)], &mut attached, RecvFlags::empty())
    })?;
    socket.read_exact(&mut header[received.bytes..])?;
    let mut streams = Vec::new();
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            streams.extend(descriptors);
        }
    }
    streams.iter().try_for_each(|stream| fcntl_setfd(stream, FdFlags::CLOEXEC))?;
    let [_, length @ ..] = header;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, streams))
}
