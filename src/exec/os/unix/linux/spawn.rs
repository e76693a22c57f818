//! Starts a program with few system calls.
//!
//! `Command` uses `posix_spawn`, which before glibc 2.38 reads and resets every signal, one by one. That is a tenth
//! of what a small program costs. `exec` resets the handlers anyway, and the supervisor's only set a flag.

use std::env;
use std::ffi::{CString, OsStr, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use rustix::process::{Pid, WaitOptions, waitpid};

use crate::exec::Launch;

const STACK_SIZE: usize = 32 << 10;

/// All that the child needs, made ready beforehand, since it must not allocate.
struct Start<'a> {
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    folder: Option<CString>,
    streams: &'a [OwnedFd; 3],
    /// The child leaves the cause here if it cannot become the program.
    error: c_int,
}

/// The program leads a group of its own. Its path must be absolute, and no stream may be a standard one.
#[expect(unsafe_code)]
pub fn spawn(launch: &Launch, streams: &[OwnedFd; 3]) -> io::Result<Pid> {
    static INHERITED: LazyLock<Vec<CString>> = LazyLock::new(|| {
        env::vars_os().filter_map(|(name, value)| variable(&name, &value).ok()).collect()
    });
    let words = [&launch.program].into_iter().chain(&launch.arguments);
    let words = words.map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let own = launch.environment.iter().map(|(name, value)| variable(name.as_ref(), value));
    let own = own.collect::<io::Result<Vec<_>>>()?;
    let is_replaced = |pair: &CString, later: usize| {
        let rest = |name: &String| pair.as_bytes().strip_prefix(name.as_bytes())?.first();
        launch.environment[later..].iter().any(|(name, _)| rest(name) == Some(&b'='))
    };
    let inherited = INHERITED.iter().filter(|pair| !is_replaced(pair, 0));
    let own = own.iter().zip(1..).filter(|&(pair, later)| !is_replaced(pair, later));
    let mut start = Start {
        arguments: pointers(words.iter()),
        environment: pointers(inherited.chain(own.map(|(pair, _)| pair))),
        folder: launch.folder.as_ref().map(|folder| CString::new(folder.as_bytes())).transpose()?,
        streams,
        error: 0,
    };
    let mut stack = [MaybeUninit::<u128>::uninit(); STACK_SIZE / size_of::<u128>()];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: with `CLONE_VFORK`, this thread waits until the child has called `execve` or ended. So the child is the
    // only user of `start` and of the aligned `stack`, and both outlive that use.
    let id = unsafe {
        libc::clone(
            become_program,
            stack.as_mut_ptr_range().end.cast(),
            flags,
            (&raw mut start).cast(),
        )
    };
    let id = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
    if start.error != 0 {
        waitpid(Some(id), WaitOptions::empty())?;
        return Err(io::Error::from_raw_os_error(start.error));
    }
    Ok(id)
}

#[expect(unsafe_code)]
extern "C" fn become_program(start: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Start`, whose lists end with a null pointer and point to live strings. These calls
    // take no lock, and change only this process's own descriptors, folder and signals.
    unsafe {
        let start = &mut *start.cast::<Start<'_>>();
        let is_ready = libc::setpgid(0, 0) == 0
            && start.streams.iter().zip(0..).all(|(stream, number)| libc::dup2(stream.as_raw_fd(), number) == number)
            && start.folder.as_ref().is_none_or(|folder| libc::chdir(folder.as_ptr()) == 0)
            // Rust ignores it, and a program would inherit that.
            && libc::signal(libc::SIGPIPE, libc::SIG_DFL) != libc::SIG_ERR;
        if is_ready {
            let arguments = start.arguments.as_ptr();
            libc::execve(*arguments, arguments, start.environment.as_ptr());
        }
        start.error = *libc::__errno_location();
        libc::_exit(127)
    }
}

fn variable(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
