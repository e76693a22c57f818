//! What each system must provide to run a program. The only home of `unsafe`.

#[cfg(all(target_os = "linux", not(portable)))]
mod linux;
#[cfg(not(all(target_os = "linux", not(portable))))]
mod unsupported;

#[cfg(all(target_os = "linux", not(portable)))]
use linux as system;
pub(super) use system::{Launcher, roomy_pipe};
pub use system::{
    confinement_gap, ensure_executable, serve, signals, start_in_background, stdout_has_room,
    thread_cpu_time,
};
#[cfg(not(all(target_os = "linux", not(portable))))]
use unsupported as system;

/// What a system cannot keep a confined program from.
pub enum Gap {
    Everything,
    /// Each as in "using TCP".
    Some(Vec<&'static str>),
}
