//! Memory for large tables and arrays.

use std::io;

use memmap2::MmapMut;

/// Zeroed memory that costs nothing until it is touched.
pub(crate) fn zeroed(bytes: usize) -> io::Result<MmapMut> {
    let pages = MmapMut::map_anon(bytes)?;
    // Huge pages save most page faults, and most TLB misses where a table is probed at random. It is only a hint.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    Ok(pages)
}
