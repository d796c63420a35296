//! Judging *how* an answer got its result. Each message follows "the result is right, but".

use crate::cost::{self, Cost, Source};
use crate::measure::{Line, Seen};
use anyhow::{Error, Result, anyhow, bail, ensure};
use course::grouped;
use gpu::Counters;
use std::fmt;

/// For an answer that may get there in any way.
pub fn any(_: &Seen) -> Result<()> {
    Ok(())
}

/// What is wrong, the line that is most to blame and its share, and what to do.
pub fn blame(fault: String, costliest: Option<(Line, u64)>, advice: &str) -> Error {
    let line = |(line, share)| format!("this line has the most, {}:\n{line}\n", grouped(share));
    anyhow!("{fault}\n{}help: {advice}", costliest.map(line).unwrap_or_default())
}

/// With the cost's own advice.
pub fn at_most(seen: &Seen, cost: &Cost, enough: usize) -> Result<()> {
    at_most_or(seen, cost, enough, cost.advice)
}

pub fn at_most_or(seen: &Seen, cost: &Cost, enough: usize, advice: &str) -> Result<()> {
    let spent = seen.total(cost);
    if spent <= enough as u64 {
        return Ok(());
    }
    let enough = if enough == 0 {
        "there should be none".into()
    } else {
        format!("{} are enough", grouped(enough as u64))
    };
    let fault = format!("it has {} {}, and {enough}", grouped(spent), cost.words);
    Err(blame(fault, costliest(seen, cost), advice))
}

fn costliest(seen: &Seen, cost: &Cost) -> Option<(Line, u64)> {
    match cost.source {
        Source::Lines(of) => seen.costliest(of),
        Source::Whole(_) => None,
    }
}

/// `numbers` are of four bytes.
pub fn reads_at_most(seen: &Seen, numbers: usize, advice: &str) -> Result<()> {
    at_most_or(seen, &cost::BYTES_READ, 4 * numbers, advice)
}

/// No load or store touches more than `most` sectors, on average.
pub fn coalesced(seen: &Seen, most: u64) -> Result<()> {
    type SectorsAndRequests = fn(&Counters) -> (u64, u64);
    let accesses: [(&str, SectorsAndRequests); 2] = [
        ("load", |counters| (counters.global_load_sectors, counters.global_load_requests)),
        ("store", |counters| (counters.global_store_sectors, counters.global_store_requests)),
    ];
    for (access, of) in accesses {
        let excess = |counters: &Counters| {
            let (sectors, requests) = of(counters);
            sectors.saturating_sub(most * requests)
        };
        if excess(&seen.counters()) > 0 {
            let (sectors, requests) = of(&seen.counters());
            let each = sectors as f64 / requests as f64;
            let fault = format!(
                "a warp touches {each:.1} sectors a {access}, and {most} are enough, so some are wasted"
            );
            let advice = "neighbouring threads should use neighbouring elements";
            return Err(blame(fault, seen.costliest(excess), advice));
        }
    }
    Ok(())
}

/// For a task that gives each element a thread. `accesses` is how many single loads or stores the
/// work needs; lanes that make them side by side need far fewer `requests` than that.
pub fn by_whole_warps(seen: &Seen, requests: &Cost, accesses: usize) -> Result<()> {
    /// Warps at an edge are part empty, and a branch may split any of them.
    const LANES_A_REQUEST: usize = 4;
    /// A tiny case has too few to judge by.
    const FEWEST: usize = 1024;
    let made = seen.total(requests);
    if made <= (accesses / LANES_A_REQUEST).max(FEWEST) as u64 {
        return Ok(());
    }
    let fault = format!(
        "it makes {} {} for {} numbers, and a warp can move 32 with each",
        grouped(made),
        requests.words,
        grouped(accesses as u64)
    );
    let advice = "each element has a thread of its own, so let no lane do another's";
    Err(IdleLanes(blame(fault, costliest(seen, requests), advice)).into())
}

/// It says no more than the rule for all labs does, so a verdict needs only one of the two.
#[derive(Debug)]
pub(crate) struct IdleLanes(Error);

impl fmt::Display for IdleLanes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for IdleLanes {}

/// At least so many four-byte `numbers` come out of shared memory.
pub fn through_shared_memory(seen: &Seen, numbers: usize) -> Result<()> {
    /// What a warp's widest load carries.
    const NUMBERS_A_REQUEST: usize = 128;
    let loads = seen.counters().shared_load_requests;
    if loads < (numbers / NUMBERS_A_REQUEST) as u64 {
        let fault =
            format!("it loads from shared memory only {loads} time(s), and the task is to use it");
        let advice = "store what is read here in the tile, wait for the block, and read the tile";
        return Err(blame(fault, seen.costliest(|counters| counters.global_load_bytes), advice));
    }
    Ok(())
}

/// For an answer that has its input on the host, and so could do the work there.
pub fn works_on_the_device(seen: &Seen, bytes_read: usize) -> Result<()> {
    let read = seen.total(&cost::BYTES_READ);
    ensure!(
        read >= bytes_read as u64,
        "its kernels read {read} bytes, and the work cannot be done with fewer than {bytes_read}\n\
         help: do the work on the device, and not on the host"
    );
    Ok(())
}

/// It copies nothing, and adds at most so many four-byte `numbers` to what the device holds.
pub fn stays_on_the_device(seen: &Seen, numbers: usize) -> Result<()> {
    at_most(seen, &cost::BYTES_COPIED, 0)?;
    let enough = 4 * numbers as u64;
    ensure!(
        seen.held <= enough,
        "at its peak it held {} more bytes, and {enough} are enough\n\
         help: a view costs nothing, and nor does working in place",
        seen.held
    );
    Ok(())
}

/// The copies each way are of so many four-byte numbers, in any order.
pub fn copies(seen: &Seen, uploads: &[usize], downloads: &[usize]) -> Result<()> {
    copies_to("device", seen.uploads(), uploads)?;
    copies_to("host", seen.downloads(), downloads)
}

pub fn copies_to(side: &str, mut actual: Vec<u64>, numbers: &[usize]) -> Result<()> {
    let mut expected: Vec<u64> = numbers.iter().map(|len| 4 * *len as u64).collect();
    for copies in [&mut expected, &mut actual] {
        copies.retain(|bytes| *bytes > 0);
        copies.sort_unstable();
    }
    if expected != actual {
        let actual = course::preview(&actual);
        bail!("the copies to the {side} should be of {expected:?} bytes, but were of {actual}");
    }
    Ok(())
}
