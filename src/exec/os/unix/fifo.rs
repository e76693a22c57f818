//! A named pipe, both of whose ends caserun holds for as long as it likes.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// The file that reads as empty, and takes any output.
pub const NOTHING: &str = "/dev/null";

pub struct Fifo {
    path: PathBuf,
    /// While it is held, a writer gets no SIGPIPE, and what was written is not lost.
    reader: Option<File>,
    /// While it is held, a reader sees no end of its input.
    writer: Option<File>,
}

impl Fifo {
    #[expect(unsafe_code)]
    pub fn create(path: &Path) -> io::Result<Self> {
        let name = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the name is a C string that outlives the call.
        if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error());
        }
        let reader = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
        let writer = File::options().write(true).open(path)?;
        // Each write sets this time anew, which is the only trace that it leaves once it is read.
        writer.set_modified(UNIX_EPOCH)?;
        Ok(Self { path: path.to_owned(), reader: Some(reader), writer: Some(writer) })
    }

    pub fn is_held(&self) -> bool {
        self.reader.is_some()
    }

    pub fn was_written(&self) -> bool {
        let modified = self.path.metadata().and_then(|metadata| metadata.modified());
        modified.is_ok_and(|time| time > UNIX_EPOCH)
    }

    /// From now on it is an ordinary named pipe.
    pub fn release(&mut self) {
        (self.reader, self.writer) = (None, None);
    }

    /// For a pipe one of whose users has ended. The other sees the end of its input, and if it is
    /// waiting to open the pipe, it goes on.
    pub fn hang_up(&mut self) {
        self.writer = None;
        let mut both_ends = File::options();
        let _ = both_ends.read(true).write(true).custom_flags(libc::O_NONBLOCK).open(&self.path);
    }
}

pub fn as_pipe_ends(input: File, output: File) -> (PipeReader, PipeWriter) {
    (OwnedFd::from(input).into(), OwnedFd::from(output).into())
}
