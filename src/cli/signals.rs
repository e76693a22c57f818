//! Ending a command early, and in good order, when a signal asks for it.

use std::path::PathBuf;

use super::exit::Exit;
use super::terminal::Terminal;
use crate::error::{Result, cause, error};
use crate::exec::{Cancel, CancelReason, Host, signals};

pub struct Signals {
    pub cancel: Cancel,
    supervisor: PathBuf,
}

impl Signals {
    /// Until this is called there is nothing to tidy, so a signal simply ends the program.
    pub fn catch(terminal: &mut Terminal) -> Result<Self> {
        let cancel = Cancel::default();
        signals::catch(&cancel.signal)
            .map_err(|error| error!("cannot catch signals: {}", cause(&error)))?;
        terminal.stop_waiting_after(cancel.signal.clone());
        let supervisor = std::env::current_exe().unwrap_or_else(|_| "caserun".into());
        Ok(Self { cancel, supervisor })
    }

    pub fn host(&self) -> Host<'_> {
        Host { supervisor: &self.supervisor, cancel: &self.cancel }
    }

    pub fn interruption(&self) -> Option<Exit> {
        let Some(CancelReason::Signal(signal)) = self.cancel.reason() else { return None };
        Some(Exit::Interrupted { signal })
    }
}
