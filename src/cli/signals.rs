//! Ending a command early, and in good order, when a signal asks for it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Exit;
use super::terminal::Terminal;
use crate::error::{Error, Result, cause};
use crate::exec::signals;
use crate::workflow::Host;

pub struct Signals {
    stop: Arc<AtomicBool>,
    /// The number of the last signal, or 0.
    received: Arc<AtomicUsize>,
    supervisor: PathBuf,
}

impl Signals {
    /// Until this is called there is nothing to tidy, so a signal simply ends the program.
    pub fn catch(terminal: &mut Terminal) -> Result<Self> {
        let supervisor = std::env::current_exe().unwrap_or_else(|_| "caserun".into());
        let caught = Self { stop: Arc::default(), received: Arc::default(), supervisor };
        signals::catch(&caught.received, &caught.stop)
            .map_err(|error| Error::new(format!("cannot catch signals: {}", cause(&error))))?;
        terminal.stop_waiting_after(caught.received.clone());
        Ok(caught)
    }

    pub fn host(&self) -> Host<'_> {
        Host { supervisor: &self.supervisor, stop: &self.stop }
    }

    /// Kills whatever runs, as a signal would.
    pub fn stop_work(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// Lets new work start, unless a signal has come.
    pub fn allow_work(&self) {
        self.stop.store(false, Ordering::SeqCst);
        if self.received.load(Ordering::SeqCst) != 0 {
            self.stop_work();
        }
    }

    pub fn interruption(&self) -> Option<Exit> {
        let signal = self.received.load(Ordering::Relaxed);
        (signal != 0).then_some(Exit::Interrupted { signal: signal as u8 })
    }
}
