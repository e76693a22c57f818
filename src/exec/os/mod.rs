//! What each system must provide to run a program.
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub(super) use system::fifo::{Fifo, NOTHING, as_pipe_ends};
pub(super) use system::{Launcher, roomy_pipe};
pub use system::{
    confinement_gap, ensure_executable, hand_over, serve, signals, start_in_background,
    stdout_has_room, thread_cpu_time,
};

/// What a system cannot keep a confined program from.
pub enum Gap {
    Everything,
    /// Each as in "using TCP".
    #[cfg_attr(not(all(target_os = "linux", not(portable))), expect(dead_code))]
    Some(Vec<&'static str>),
}
