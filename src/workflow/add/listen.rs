//! Takes problems from the Competitive Companion browser extension, until one batch of them is whole.

use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use super::http::{Connection, Refusal};
use super::problem::SentProblem;
use crate::error::{Result, bail, cause, error};
use crate::text::show;

/// For one use of the command, so that no sender can fill the disk.
const MOST_PROBLEMS: usize = 500;
const MOST_FILES: usize = 20_000;
const MOST_BYTES: usize = 256 << 20;
const MOST_TESTS_OF_A_PROBLEM: usize = 1000;

pub struct Listener {
    socket: TcpListener,
    /// How many problems have come of each batch.
    batches: HashMap<String, usize>,
    is_done: bool,
    problems: usize,
    files: usize,
    bytes: usize,
}

pub enum Received {
    Saved { folder: PathBuf, problem: Box<SentProblem> },
    Refused(String),
}

impl Listener {
    /// On loopback only. With port 0, the system picks one.
    pub fn bind(port: u16) -> Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let help = "another tool may be using it; the extension also sends to 1327, 4244, 6174 and 10042";
            error!("cannot listen on port {port}: {}", cause(&error)).with_help(help)
        })?;
        Ok(Self {
            socket,
            batches: HashMap::new(),
            is_done: false,
            problems: 0,
            files: 0,
            bytes: 0,
        })
    }

    pub fn port(&self) -> u16 {
        self.socket.local_addr().map_or(0, |address| address.port())
    }

    /// Waits for the next request. `None` once a batch is whole.
    pub fn receive(&mut self) -> Result<Option<Received>> {
        while !self.is_done {
            let (stream, _) = self
                .socket
                .accept()
                .map_err(|error| error!("cannot go on listening: {}", cause(&error)))?;
            let mut connection = Connection::new(stream);
            match connection.body().and_then(|body| Ok((parse(&body)?, body.len()))) {
                Ok((problem, size)) => {
                    let folder = self.take(&problem, size);
                    connection.reply(if folder.is_ok() {
                        "200 OK"
                    } else {
                        "507 Insufficient Storage"
                    });
                    return Ok(Some(Received::Saved { folder: folder?, problem: problem.into() }));
                }
                Err(Refusal::Because(reason)) => {
                    connection.reply("400 Bad Request");
                    return Ok(Some(Received::Refused(reason)));
                }
                Err(Refusal::Silent) => {}
            }
        }
        Ok(None)
    }

    fn take(&mut self, problem: &SentProblem, size: usize) -> Result<PathBuf> {
        self.problems += 1;
        self.files += 2 * problem.samples.tests.len();
        self.bytes += size;
        if self.problems > MOST_PROBLEMS || self.files > MOST_FILES || self.bytes > MOST_BYTES {
            let [files, bytes] = [show::grouped(MOST_FILES), show::size(MOST_BYTES as u64)];
            bail!("one command takes at most {MOST_PROBLEMS} problems, {files} files and {bytes}");
        }
        self.is_done = problem.batch.as_ref().is_none_or(|batch| {
            let count = self.batches.entry(batch.id.clone()).or_default();
            *count += 1;
            *count >= batch.size
        });
        problem.save()
    }
}

fn parse(body: &[u8]) -> std::result::Result<SentProblem, Refusal> {
    let not_a_problem = |mistake| {
        Refusal::Because(format!(
            "it is no problem: {}",
            show::shortened(&format!("{mistake}"), 200)
        ))
    };
    let problem: SentProblem = serde_json::from_slice(body).map_err(not_a_problem)?;
    if problem.samples.tests.len() > MOST_TESTS_OF_A_PROBLEM {
        return Err(Refusal::Because(format!(
            "it has more than {} tests",
            show::grouped(MOST_TESTS_OF_A_PROBLEM)
        )));
    }
    if problem.batch.as_ref().is_some_and(|batch| batch.size > MOST_PROBLEMS) {
        return Err(Refusal::Because(format!("its batch has more than {MOST_PROBLEMS} problems")));
    }
    Ok(problem)
}
