//! On Windows a program runs in a job object, which holds all its descendants and kills them when
//! caserun ends in any way. So caserun watches programs itself, and needs no supervisor.

pub mod fifo;
mod launcher;
mod snapshot;
mod tree;

use std::io;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub use launcher::Launcher;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, GetCurrentThread, GetThreadTimes,
    IDLE_PRIORITY_CLASS,
};

use super::Gap;
use crate::error::cause;

pub mod signals {
    //! Ctrl-C, Ctrl-Break and the closing of the console.

    use std::io;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::{Arc, OnceLock};

    use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

    /// As SIGINT, so that the exit code is the same on every system.
    const INTERRUPT: usize = 2;

    static RECEIVED: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

    /// From now on, a request to end only notes a number in `received`.
    #[expect(unsafe_code)]
    pub fn catch(received: &Arc<AtomicUsize>) -> io::Result<()> {
        RECEIVED.get_or_init(|| received.clone());
        // SAFETY: the handler lives as long as the program, and touches only atomics.
        super::succeeded(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
    }

    extern "system" fn handle(_event: u32) -> i32 {
        let Some(received) = RECEIVED.get() else { return 0 };
        received.store(INTERRUPT, Ordering::SeqCst);

        1
    }

    /// Windows has no such limit.
    pub fn survive_file_size_limit() {}
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Windows counts time in steps of 100 nanoseconds.
fn from_steps(steps: i64) -> Duration {
    Duration::from_nanos((steps.max(0) as u64).saturating_mul(100))
}

pub fn serve() -> io::Result<()> {
    Err(io::Error::other("on Windows, programs need no supervisor"))
}

pub fn confinement_gap() -> Option<Gap> {
    Some(Gap::Everything)
}

/// Windows cannot tell, so a write simply waits.
pub fn stdout_has_room() -> bool {
    true
}

/// The usual size is 4 KiB, and Kattis's pipes hold 1 MiB.
#[expect(unsafe_code)]
pub fn roomy_pipe() -> io::Result<(io::PipeReader, io::PipeWriter)> {
    use std::os::windows::io::FromRawHandle;

    use windows_sys::Win32::System::Pipes::CreatePipe;

    let [mut reader, mut writer] = [std::ptr::null_mut(); 2];
    // SAFETY: both pointers are to live locals, and on success each holds a new handle that nothing else owns.
    unsafe {
        succeeded(CreatePipe(&mut reader, &mut writer, std::ptr::null(), 1 << 20))?;
        Ok((io::PipeReader::from_raw_handle(reader), io::PipeWriter::from_raw_handle(writer)))
    }
}

#[expect(unsafe_code)]
pub fn thread_cpu_time() -> Option<Duration> {
    let [mut creation, mut exit, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: all four pointers are to live locals.
    succeeded(unsafe {
        GetThreadTimes(GetCurrentThread(), &mut creation, &mut exit, &mut kernel, &mut user)
    })
    .ok()?;
    let steps =
        |time: FILETIME| i64::from(time.dwHighDateTime) << 32 | i64::from(time.dwLowDateTime);
    Some(from_steps(steps(kernel) + steps(user)))
}

pub fn ensure_executable(path: &Path) -> Result<(), String> {
    let extension = path.extension().unwrap_or_default();
    match path.metadata().map_err(|error| cause(&error))?.is_dir() {
        true => Err("it is a folder".to_owned()),
        false
            if ["exe", "com", "bat", "cmd"]
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known)) =>
        {
            Ok(())
        }
        false => Err("Windows starts only .exe, .com, .bat and .cmd files".to_owned()),
    }
}

/// Starts a program that may outlive caserun, and that gives way to all other work.
pub fn start_in_background(command: &mut Command) -> io::Result<()> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let flags = CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP | IDLE_PRIORITY_CLASS;
    command.creation_flags(flags).spawn().map(drop)
}

/// Runs the program on caserun's own streams, and exits as it does. It returns only if that cannot be started.
pub fn hand_over(launch: &crate::exec::Launch) -> io::Error {
    match launch.command().status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
