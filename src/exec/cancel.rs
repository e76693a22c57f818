//! A request to end the work early. While there is one, programs are killed and none is started.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CancelReason {
    /// The number of a signal. It ends the whole command.
    Signal(u8),
    /// A watched file has changed, so the results would be out of date.
    FileChanged,
    /// The current job has seen enough, as under `--fail-fast`, or cannot go on.
    JobOver,
}

#[derive(Default)]
pub struct Cancel {
    /// The number of the last signal, or 0. A signal handler writes it.
    pub signal: Arc<AtomicUsize>,
    has_file_changed: AtomicBool,
    is_job_over: AtomicBool,
}

impl Cancel {
    /// The reason that reaches furthest, if there are several.
    pub fn reason(&self) -> Option<CancelReason> {
        match self.signal.load(SeqCst) {
            0 if self.has_file_changed.load(SeqCst) => Some(CancelReason::FileChanged),
            0 => self.is_job_over.load(SeqCst).then_some(CancelReason::JobOver),
            signal => Some(CancelReason::Signal(signal as u8)),
        }
    }

    pub fn is_requested(&self) -> bool {
        self.reason().is_some()
    }

    pub fn request(&self, reason: CancelReason) {
        self.set(reason, true);
    }

    /// Lets work start again, unless there is another reason. A signal cannot be withdrawn.
    pub fn withdraw(&self, reason: CancelReason) {
        self.set(reason, false);
    }

    fn set(&self, reason: CancelReason, is_requested: bool) {
        match reason {
            CancelReason::Signal(number) => self.signal.store(number.into(), SeqCst),
            CancelReason::FileChanged => self.has_file_changed.store(is_requested, SeqCst),
            CancelReason::JobOver => self.is_job_over.store(is_requested, SeqCst),
        }
    }
}
