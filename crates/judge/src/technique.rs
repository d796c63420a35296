//! Judging *how* an answer got its result. Each message follows "the result is right, but".

use anyhow::{Result, ensure};
use gpu::Counters;

/// For an answer that may get there in any way.
pub fn any(_: &Counters) -> Result<()> {
    Ok(())
}

/// No load or store touches more than `most` sectors, on average.
pub fn coalesced(counters: &Counters, most: u64) -> Result<()> {
    for (access, sectors, requests) in [
        ("load", counters.global_load_sectors, counters.global_load_requests),
        ("store", counters.global_store_sectors, counters.global_store_requests),
    ] {
        ensure!(
            sectors <= most * requests,
            "a warp touches {:.1} sectors a {access}, and {most} are enough: neighbouring threads \
             should use neighbouring elements",
            sectors as f64 / requests as f64
        );
    }
    Ok(())
}

pub fn reads_at_most(counters: &Counters, numbers: usize) -> Result<()> {
    let (read, enough) = (counters.global_load_bytes, 4 * numbers as u64);
    ensure!(read <= enough, "it reads {read} bytes of global memory, and {enough} are enough");
    Ok(())
}

pub fn global_atomics_at_most(counters: &Counters, enough: u64) -> Result<()> {
    let made = counters.global_atomics;
    ensure!(made <= enough, "it makes {made} atomics in global memory, and {enough} would do");
    Ok(())
}
