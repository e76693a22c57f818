//! What each system must provide to run a program. The only home of `unsafe`.

#[cfg(all(target_os = "linux", not(portable)))]
mod linux;
#[cfg(not(all(target_os = "linux", not(portable))))]
mod unsupported;

#[cfg(all(target_os = "linux", not(portable)))]
use linux as system;
pub use system::{Launcher, ensure_executable, serve, signals, stdout_has_room, thread_cpu_time};
#[cfg(not(all(target_os = "linux", not(portable))))]
use unsupported as system;
