//! As much of an HTTP server as it takes to be sent one JSON text, within limits.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::text::show;

const LARGEST_HEAD: usize = 16 << 10;
const LARGEST_BODY: usize = 16 << 20;
/// For one whole request, so that a slow sender cannot keep the others out for long.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

pub enum Refusal {
    /// Nothing was sent, as when a browser opens a connection in advance.
    Silent,
    Because(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Because(format!("it did not arrive whole: {}", crate::error::cause(&error)))
    }
}

fn refuse<T>(reason: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::Because(reason.into()))
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE, received: Vec::new() }
    }

    /// The body of a POST that no web page has sent.
    pub fn body(&mut self) -> Result<Vec<u8>, Refusal> {
        self.receive().map_err(|_| Refusal::Silent)?;
        let (start, head) = loop {
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&self.received) {
                Ok(httparse::Status::Complete(start)) => break (start, Head::of(&request)?),
                Ok(httparse::Status::Partial) if self.received.len() < LARGEST_HEAD => {
                    self.receive()?
                }
                _ => return refuse("it is not HTTP, or its head is too long"),
            }
        };
        if head.awaits_consent {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        while self.received.len() < start + head.length {
            self.receive()?;
        }
        Ok(self.received[start..start + head.length].to_vec())
    }

    fn receive(&mut self) -> io::Result<()> {
        let time_left =
            self.deadline.checked_duration_since(Instant::now()).ok_or(ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(time_left))?;
        let mut chunk = [0; 16 << 10];
        match self.stream.read(&mut chunk)? {
            0 => Err(ErrorKind::UnexpectedEof.into()),
            length => {
                self.received.extend_from_slice(&chunk[..length]);
                Ok(())
            }
        }
    }

    /// `status` is such as `200 OK`. The sender may have gone, which changes nothing.
    pub fn reply(mut self, status: &str) {
        let _ = write!(
            self.stream,
            "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        );
    }
}

struct Head {
    length: usize,
    awaits_consent: bool,
}

impl Head {
    fn of(request: &httparse::Request<'_, '_>) -> Result<Self, Refusal> {
        let header = |name: &str| {
            let found =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
            Some(String::from_utf8_lossy(found.value).to_ascii_lowercase())
        };
        if request.method != Some("POST") {
            return refuse("it is no POST");
        }
        // A browser lets a page send JSON only to its own site, or after a request for leave, which is no POST.
        let is_json =
            header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
        let is_loopback = |host: String| {
            ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default())
        };
        if header("origin").is_some() && !(is_json && header("host").is_some_and(is_loopback)) {
            return refuse("it comes from a web page, and not from the extension");
        }
        match header("content-length").and_then(|length| length.trim().parse().ok()) {
            None => refuse("it does not state its length"),
            Some(length) if length > LARGEST_BODY => {
                refuse(format!("it is larger than {}", show::size(LARGEST_BODY as u64)))
            }
            Some(length) => Ok(Self { length, awaits_consent: header("expect").is_some() }),
        }
    }
}
