//! The kernel's own limits. The supervisor sets them on itself and programs inherit them, since
//! setting them on a child that has started is a race.

use std::io;
use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::model::{InheritedLimit, Limits};

const SMALLEST_STACK: u64 = 8 << 20;
/// Every thread maps a stack as large as the limit. Under `ulimit -v`, this many must fit.
const THREADS: u64 = 32;

pub fn forbid_core_dumps() -> io::Result<()> {
    set_soft_limit(Resource::Core, 0)
}

/// `None` brings back the limit that the supervisor was started with.
pub fn limit_files(largest: Option<u64>) -> io::Result<()> {
    static INHERITED: OnceLock<u64> = OnceLock::new();
    if largest.is_none() && INHERITED.get().is_none() {
        return Ok(());
    }
    let inherited =
        *INHERITED.get_or_init(|| getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX));
    set_soft_limit(Resource::Fsize, inherited.min(largest.unwrap_or(u64::MAX)))
}

/// Makes the stack as large as the memory limit, and tells what stands in the way of that.
pub fn size_stack_for(limits: &Limits) -> io::Result<Option<InheritedLimit>> {
    let wanted = limits.memory.min(physical_memory() / 2).max(SMALLEST_STACK);
    let address_space = getrlimit(Resource::As).current;
    let share = address_space.map_or(wanted, |space| (space / THREADS).max(SMALLEST_STACK));
    // Some systems refuse a size that is not in whole pages.
    set_soft_limit(Resource::Stack, wanted.min(share) >> 20 << 20)?;
    // macOS always has a small one, which is why sources are linked with a large stack there.
    let is_unusual = !cfg!(target_vendor = "apple");
    let smaller_stack =
        getrlimit(Resource::Stack).maximum.filter(|&most| is_unusual && most < wanted);
    Ok(smaller_stack.map(InheritedLimit::Stack).or(address_space.map(InheritedLimit::AddressSpace)))
}

#[expect(unsafe_code)]
fn physical_memory() -> u64 {
    // SAFETY: the call only reads a figure.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    u64::try_from(pages).map_or(u64::MAX, |pages| pages * rustix::param::page_size() as u64)
}

fn set_soft_limit(resource: Resource, limit: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    // macOS refuses a number above its own for "no limit".
    let current =
        [Some(limit).filter(|&limit| limit < i64::MAX as u64), maximum].into_iter().flatten().min();
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}
