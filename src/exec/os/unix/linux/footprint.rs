//! Keeps the supervisor small, because no command can read as using less memory than it does.
//!
//! A child borrows its parent's memory until it calls `exec`, and the kernel counts the peak of
//! that memory as the child's own.

use std::fs;
use std::ops::Range;

/// Lets go of the code and constants that have been paged in so far, and forgets the peak.
///
/// If any of it fails, small programs only read a megabyte or two larger.
#[expect(unsafe_code)]
pub fn shrink() {
    for Range { start, end } in untouched_file_mappings() {
        // SAFETY: the mapping is read-only and holds nothing but its file's bytes, which the kernel
        // maps in again when they are next used. Its content cannot change.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_DONTNEED) };
    }
    let _ = fs::write("/proc/self/clear_refs", "5");
}

/// Read-only mappings of files in which the loader has not patched a single page.
fn untouched_file_mappings() -> Vec<Range<usize>> {
    let mut mappings = Vec::new();
    let mut current = None;
    let mut is_patched = false;
    for line in fs::read_to_string("/proc/self/smaps").unwrap_or_default().lines() {
        let mut fields = line.split_ascii_whitespace();
        match (fields.next(), fields.next()) {
            (Some("Anonymous:" | "Swap:"), size) => is_patched |= size != Some("0"),
            (Some("VmFlags:"), _) => mappings.extend(current.take().filter(|_| !is_patched)),
            (Some(range), Some("r--p" | "r-xp")) if line.contains(" /") => {
                let address = |hex| usize::from_str_radix(hex, 16).ok();
                current = range.split_once('-').and_then(|(a, b)| Some(address(a)?..address(b)?));
                is_patched = false;
            }
            _ => {}
        }
    }
    mappings
}
