//! Large buffers on huge pages. Touching a small page for the first time costs more than parsing
//! what is put on it does.

const HUGE_PAGE: usize = 2 << 20;

/// An empty vector with room for `capacity` items. Where Linux offers huge pages, a large one gets them.
pub fn roomy_vec<T>(capacity: usize) -> Vec<T> {
    let size = capacity.saturating_mul(size_of::<T>());
    if size < HUGE_PAGE {
        return Vec::with_capacity(capacity);
    }
    // Only whole huge pages can be given, so the last needs room to end in.
    let mut vec = Vec::with_capacity(capacity + HUGE_PAGE / size_of::<T>());
    advise(vec.spare_capacity_mut());
    vec
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn advise<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let to_page = start.align_offset(rustix::param::page_size());
    let to_huge_page = start.align_offset(HUGE_PAGE);
    // SAFETY: both ranges lie in `memory`, and neither advice changes any content.
    unsafe {
        libc::madvise(
            start.add(to_huge_page).cast(),
            size_of_val(memory) - to_huge_page,
            libc::MADV_HUGEPAGE,
        );
        // The small pages before the first huge one are cheaper in one call than one by one.
        libc::madvise(start.add(to_page).cast(), to_huge_page - to_page, libc::MADV_POPULATE_WRITE);
    }
}

#[cfg(not(target_os = "linux"))]
fn advise<T>(_memory: &mut [T]) {}
