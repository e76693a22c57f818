//! A command and all its descendants, in a job object.

#![expect(unsafe_code)]

use std::collections::BTreeMap;
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, WAIT_TIMEOUT};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_INFORMATION,
    PROCESS_VM_READ, WaitForSingleObject,
};

use super::snapshot::Snapshot;
use super::{from_steps, succeeded};
use crate::exec::limit::Sample;
use crate::model::Exit;

const MOST_MEMBERS: usize = 256;
/// Time is counted in ticks of about 16 ms, so a busy program may show none for a few samples.
const SAMPLES_WITHOUT_TIME: usize = 4;
/// The exit code of a program that caserun has ended.
const TERMINATED: u32 = 0xE000_0001;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library gives no handle to a child's first thread, which `ResumeThread` needs.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Tree {
    job: OwnedHandle,
    leader: Child,
    snapshot: Snapshot,
    /// Of every member, as it was last seen in a snapshot.
    times: BTreeMap<usize, Duration>,
    total: Sample,
    samples_without_time: usize,
}

impl Tree {
    /// Consumes `command`, so that its ends of the pipes close.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        // SAFETY: the first call sets flags, so that no crash waits in a dialog. The second takes no
        // pointers, and gives a new handle or null.
        let job = unsafe {
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null()))
        };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        // SAFETY: the pointer and the size are those of `limits`.
        succeeded(unsafe {
            SetInformationJobObject(
                job.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })?;

        // It starts suspended, so that it cannot start anything outside the job. In a group of its
        // own, Ctrl-C does not reach it.
        let mut leader =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let process = leader.as_raw_handle();
        // SAFETY: both handles are open.
        let started = succeeded(unsafe { AssignProcessToJobObject(job.as_raw_handle(), process) })
            // SAFETY: the handle is open.
            .and_then(|()| succeeded((unsafe { NtResumeProcess(process) } >= 0).into()));
        started.inspect_err(|_| drop(leader.kill()))?;
        Ok(Self {
            job,
            leader,
            snapshot: Snapshot::default(),
            times: BTreeMap::new(),
            total: Sample::default(),
            samples_without_time: 0,
        })
    }

    /// Whether the first process has ended, after at most `patience`.
    pub fn wait(&self, patience: Duration) -> bool {
        let milliseconds = patience.as_micros().div_ceil(1000) as u32;
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.leader.as_raw_handle(), milliseconds) != WAIT_TIMEOUT }
    }

    /// What the tree used, once it has ended.
    pub fn total(&self) -> Sample {
        self.total
    }

    pub fn sample(&mut self) -> Sample {
        let members = self.members();
        let memories: Vec<_> = members.iter().filter_map(|&id| memory_of(&open(id)?)).collect();
        let together = memories.iter().map(|used| used.WorkingSetSize).sum();
        let peak = memories.iter().map(|used| used.PeakWorkingSetSize).fold(together, usize::max);
        self.total.peak_memory = self.total.peak_memory.max(peak as u64);

        let before = self.total.cpu;
        let mut is_runnable = false;
        self.total.cpu = before.max(self.accounted_time());
        if self.total.cpu == before {
            let processes = self.snapshot.processes(&members);
            self.times.extend(processes.iter().map(|process| (process.id, process.cpu)));
            self.total.cpu = before.max(self.times.values().sum());
            is_runnable = processes.iter().any(|process| process.is_runnable);
        }
        self.samples_without_time =
            if self.total.cpu > before { 0 } else { self.samples_without_time + 1 };
        let is_runnable = is_runnable || self.samples_without_time < SAMPLES_WITHOUT_TIME;
        Sample { is_runnable, ..self.total }
    }

    /// Kills all that is left, and tells how the first process ended.
    pub fn end(&mut self) -> Exit {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), TERMINATED) };
        let code = self.leader.wait().ok().and_then(|status| status.code());
        // Until they are gone, they keep their files open.
        for _ in (0..500).take_while(|_| !self.members().is_empty()) {
            std::thread::sleep(Duration::from_millis(2));
        }
        let peak = memory_of(&self.leader).map_or(0, |used| used.PeakWorkingSetSize);
        self.total.peak_memory = self.total.peak_memory.max(peak as u64);
        self.total.cpu = self.total.cpu.max(self.accounted_time());
        exit_of(code.map_or(TERMINATED, i32::cast_unsigned))
    }

    fn accounted_time(&self) -> Duration {
        let mut accounts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut accounts);
        from_steps(accounts.TotalUserTime + accounts.TotalKernelTime)
    }

    fn members(&self) -> Vec<usize> {
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; MOST_MEMBERS],
        }
        let mut list = List { assigned: 0, listed: 0, ids: [0; MOST_MEMBERS] };
        self.query(JobObjectBasicProcessIdList, &mut list);
        list.ids.into_iter().take(list.listed as usize).collect()
    }

    /// `answer` must be the struct of plain integers that `class` calls for.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        // SAFETY: the pointer and the size are those of `answer`, for which any bytes are valid.
        unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut *answer).cast(),
                size_of::<T>() as u32,
                std::ptr::null_mut(),
            )
        };
    }
}

fn open(id: usize) -> Option<OwnedHandle> {
    // SAFETY: the call gives a new handle or null.
    let handle = unsafe {
        HandleOrNull::from_raw_handle(OpenProcess(
            PROCESS_QUERY_INFORMATION | PROCESS_VM_READ,
            0,
            id as u32,
        ))
    };
    handle.try_into().ok()
}

fn memory_of(process: &impl AsRawHandle) -> Option<PROCESS_MEMORY_COUNTERS> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    // SAFETY: the handle is open, and the pointer and the size are those of `counters`.
    let result = unsafe {
        GetProcessMemoryInfo(
            process.as_raw_handle(),
            &mut counters,
            size_of::<PROCESS_MEMORY_COUNTERS>() as u32,
        )
    };
    succeeded(result).ok().map(|()| counters)
}

/// An exception ends a program with its code, which takes the place of a signal.
fn exit_of(code: u32) -> Exit {
    let name = match code {
        TERMINATED => "TERMINATION",
        0xC000_0005 => "ACCESS_VIOLATION",
        0xC000_001D => "ILLEGAL_INSTRUCTION",
        0xC000_0094 => "DIVISION_BY_ZERO",
        0xC000_0095 => "INTEGER_OVERFLOW",
        0xC000_00FD => "STACK_OVERFLOW",
        0xC000_0135 => "MISSING_DLL",
        0xC000_013A => "CTRL_C",
        0xC000_0374 => "HEAP_CORRUPTION",
        0xC000_0409 => "ABORT",
        0xC000_0000..0xD000_0000 => return Exit::Signal(format!("EXCEPTION_{code:X}")),
        _ => return Exit::Code(code.cast_signed()),
    };
    Exit::Signal(name.to_owned())
}
