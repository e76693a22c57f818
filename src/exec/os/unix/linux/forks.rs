//! Decides when a helper in Python is forked. Starting Python takes many times longer than most helpers run.

use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;

use super::Tree;
use super::fork_server::ForkServer;
use crate::exec::Launch;

#[derive(Default)]
pub struct Forks {
    /// The last launch, without the arguments after its script.
    last: Option<Launch>,
    server: Server,
}

#[derive(Default)]
enum Server {
    #[default]
    NotTried,
    Ready(Arc<ForkServer>),
    Refused,
}

impl Forks {
    /// `None` if `launch` must be started plainly. So is the first of its kind, which may be the only one.
    /// `script` is its position among the arguments, if the program may be forked.
    pub fn fork(
        &mut self,
        launch: &Launch,
        script: Option<usize>,
        streams: &[OwnedFd; 3],
    ) -> Option<Tree> {
        let split = script.map(|script| launch.arguments.split_at(script + 1));
        let start = split.map(|(start, _)| Launch { arguments: start.to_vec(), ..launch.clone() });
        if start != self.last {
            *self = Self { last: start, server: Server::NotTried };
            return None;
        }
        let (start, (_, arguments)) = start.zip(split)?;
        let server = match std::mem::replace(&mut self.server, Server::Refused) {
            Server::NotTried => Arc::new(ForkServer::start(start).ok()?),
            Server::Ready(server) => server,
            Server::Refused => return None,
        };
        let leader = server.run(arguments, streams.each_ref().map(AsFd::as_fd)).ok()?;
        self.server = Server::Ready(server.clone());
        Some(Tree::forked(leader, server))
    }
}
