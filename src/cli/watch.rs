//! `caserun run --watch`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use console::style;

use super::args::Verbosity;
use super::signals::Signals;
use super::terminal::Terminal;
use super::{Exit, run};
use crate::config::{Options, Reuse};
use crate::error::Result;
use crate::text::show;
use crate::workflow::watch::Watch;

/// Ends only at a signal, or if the very first settings are wrong.
pub fn execute(
    mut options: Options,
    verbosity: Verbosity,
    terminal: &mut Terminal,
) -> Result<Exit> {
    run::load(&options)?;
    let signals = Signals::catch(terminal)?;
    loop {
        let watch = Watch::default();
        watch.add_files(
            options.config.path().into_iter().chain(options.paths.iter().map(AsRef::as_ref)),
        );
        let is_out_of_date = AtomicBool::new(false);
        let changed = thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                let changed = watch.wait(|| signals.interruption().is_some());
                is_out_of_date.store(true, Ordering::Relaxed);
                signals.stop_work();
                changed
            });
            let ran = run::load(&options).and_then(|settings| {
                run::run_once(settings, verbosity, &signals, Some(&watch), terminal)
            });
            if !is_out_of_date.load(Ordering::Relaxed) {
                match ran {
                    Ok(ran) => ran.conclude(terminal),
                    Err(error) => terminal.error(&error),
                }
                terminal.line(style("Watching for changes. Ctrl-C ends it.").dim());
            }
            watcher.join().ok().flatten()
        });
        let (Some(changed), None) = (changed, signals.interruption()) else {
            return Ok(signals.interruption().unwrap_or(Exit::Failure));
        };
        terminal.line(format_args!(
            "\n{}",
            style(format!("{} has changed.", show::path(&changed))).bold()
        ));
        signals.allow_work();
        options.reuse = Reuse::Passes;
    }
}
