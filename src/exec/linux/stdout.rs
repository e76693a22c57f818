//! Waiting for standard output in a way that can be given up.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// Whether a write of up to 4 KiB would not block, after waiting a moment for that.
pub fn stdout_has_room() -> bool {
    let stdout = io::stdout();
    let moment = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
    !matches!(
        poll(&mut [PollFd::new(&stdout, PollFlags::OUT)], Some(&moment)),
        Ok(0) | Err(rustix::io::Errno::INTR)
    )
}
