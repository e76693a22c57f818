//! The signals that caserun and its supervisors handle.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ, c_int};
use signal_hook::flag;

/// The signals that ask a program to end, less a hang-up that `nohup` has switched off.
pub(super) fn ending() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP))
}

/// From now on, a signal to end only notes its number in `received`.
pub fn catch(received: &Arc<AtomicUsize>) -> io::Result<()> {
    for signal in ending() {
        flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    Ok(())
}

/// Makes a write beyond `ulimit -f` an error, which names its file, instead of a silent death.
pub fn survive_file_size_limit() {
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// A parent that ignores SIGCHLD passes that on, and then no child's exit code can be learnt.
#[expect(unsafe_code)]
pub(super) fn keep_ended_children() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(SIGCHLD, libc::SIG_DFL) };
}

#[expect(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zero is a valid `sigaction`, and with no new action the call only reads the old one.
    unsafe {
        let mut action = std::mem::zeroed::<libc::sigaction>();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
