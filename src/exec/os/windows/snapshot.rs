//! The system's list of every process. It is slow to get, but tells what a job object does not:
//! whether a thread is waiting for a core, and under Wine any time at all.

use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::from_steps;

/// Where the user and the kernel time are, in the bytes that the documentation calls reserved.
const TIME_OFFSETS: [usize; 2] = [32, 40];
/// Ready, running, about to run, and ready but deferred.
const RUNNABLE_STATES: [u32; 4] = [1, 2, 3, 7];

pub struct Process {
    pub id: usize,
    pub cpu: Duration,
    pub is_runnable: bool,
}

#[derive(Default)]
pub struct Snapshot(Vec<u8>);

impl Snapshot {
    /// Those of `ids` that are alive.
    pub fn processes(&mut self, ids: &[usize]) -> Vec<Process> {
        let mut found = Vec::new();
        let mut rest = self.take();
        while let Some(process) = read::<SYSTEM_PROCESS_INFORMATION>(rest) {
            if ids.contains(&process.UniqueProcessId.addr()) {
                let time = |at: usize| {
                    read::<i64>(&process.Reserved1[at..]).map(from_steps).unwrap_or_default()
                };
                let threads =
                    rest[size_of_val(&process)..].chunks(size_of::<SYSTEM_THREAD_INFORMATION>());
                let mut threads = threads
                    .take(process.NumberOfThreads as usize)
                    .filter_map(read::<SYSTEM_THREAD_INFORMATION>);
                found.push(Process {
                    id: process.UniqueProcessId.addr(),
                    cpu: TIME_OFFSETS.into_iter().map(time).sum(),
                    is_runnable: threads
                        .any(|thread| RUNNABLE_STATES.contains(&thread.ThreadState)),
                });
            }
            let step = process.NextEntryOffset as usize;
            rest = rest.get(step..).filter(|_| step > 0).unwrap_or_default();
        }
        found
    }

    /// Empty if the system refuses.
    #[expect(unsafe_code)]
    fn take(&mut self) -> &[u8] {
        for _ in 0..3 {
            let mut needed = 0;
            // SAFETY: the length is the buffer's.
            let status = unsafe {
                NtQuerySystemInformation(
                    SystemProcessInformation,
                    self.0.as_mut_ptr().cast(),
                    self.0.len() as u32,
                    &mut needed,
                )
            };
            if status == 0 {
                return &self.0;
            }
            self.0.resize((needed as usize).max(self.0.len()) + (64 << 10), 0);
        }
        &[]
    }
}

/// Only for types of plain integers and pointers.
#[expect(unsafe_code)]
fn read<T: Copy>(bytes: &[u8]) -> Option<T> {
    // SAFETY: there are enough bytes, any bytes are valid for such a type, and no alignment is needed.
    (bytes.len() >= size_of::<T>()).then(|| unsafe { bytes.as_ptr().cast::<T>().read_unaligned() })
}
