//! The one rule that tells a parallel answer from a serial one. Each message follows "the result
//! is right, but".

use crate::cost::{CHAIN, LAUNCHES};
use crate::measure::{Line, Measure, Seen};
use anyhow::{Result, bail, ensure};
use course::grouped;
use gpu::Busiest;

/// An answer's longest chain of instructions may be so many times the solution's.
pub const MULTIPLE: u64 = 16;
/// A shorter chain of the solution's counts as this long, so that one slow function fails nobody.
const SHORTEST_CHAIN: u64 = 32;
/// On the widest case, an answer that keeps no more threads busy than this is serial, however quick
/// they are, if the solution keeps [`MULTIPLE`] times as many. It is a warp, and some slack.
const FEW_THREADS: u64 = 64;
/// The share of an answer's launches and copies that is free to overlap may be so many times less
/// than the solution's. A multiple of the chain would not do: three stages in a row are only three
/// times as long as three that overlap.
pub const OVERLAP_DIVISOR: u64 = 3;
/// A case on which the solution overlaps fewer pieces than this says nothing about streams.
const FEWEST_FREE_PIECES: u64 = 8;

/// Judges case number `case`, given the solution's measure of every case.
pub(crate) fn judge(seen: &Seen, yours: &Measure, case: usize, par: &[Measure]) -> Result<()> {
    let (Some(ours), Some(widest)) = (par.get(case), Measure::widest(par)) else { return Ok(()) };
    ensure!(
        case != widest || yours.total(&LAUNCHES) > 0 || ours.total(&LAUNCHES) == 0,
        "no kernel ran, so one thread of the host did all the work\n\
         help: the solution shares it among about {} threads of the device",
        grouped(ours.width())
    );
    let longest = ours.total(&CHAIN).max(par[widest].total(&CHAIN)).max(SHORTEST_CHAIN);
    let is_narrow = yours.width() <= FEW_THREADS && ours.width() >= MULTIPLE * FEW_THREADS;
    // A tiny case is mostly overhead, so it is allowed as much as the widest.
    if yours.total(&CHAIN) > MULTIPLE * longest || (case == widest && is_narrow) {
        bail!("{}", too_serial(seen, yours, ours, MULTIPLE * longest));
    }
    streams_overlap(yours, ours)
}

fn too_serial(seen: &Seen, yours: &Measure, ours: &Measure, allowed: u64) -> String {
    let mut lines = vec!["too much of it is done one step after another".to_owned()];
    let launches = seen.launches().into_iter().zip(&seen.outcomes);
    let busiest = launches
        .filter_map(|((kernel, _), outcome)| Some((kernel, outcome.sharing.busiest.as_ref()?)));
    let busiest = busiest.rev().max_by_key(|(_, thread)| thread.instructions);
    if let Some((kernel, Busiest { thread, instructions, location })) = busiest {
        let instructions = grouped(*instructions);
        lines.push(format!(
            "{thread} ran {instructions} instructions of `{kernel}`, most of all here:"
        ));
        lines.push(Line::at(location).to_string());
    }

    let chain = yours.total(&CHAIN);
    if yours.total(&LAUNCHES) > 1 {
        let launches = grouped(yours.total(&LAUNCHES));
        lines.push(format!(
            "the busiest threads of your {launches} launches ran {} in all",
            grouped(chain)
        ));
    }
    let limit = if chain > allowed {
        format!(", and up to {} would pass", grouped(allowed))
    } else {
        String::new()
    };
    lines.push(format!(
        "the solution's longest chain is {} instructions{limit}",
        grouped(ours.total(&CHAIN))
    ));
    let [width, our_width] = [yours, ours].map(|measure| grouped(measure.width()));
    lines.push(format!(
        "on average {width} of your threads can be at work at once, and {our_width} of the solution's"
    ));

    let is_long_thread =
        busiest.is_some_and(|(_, thread)| thread.instructions > allowed / MULTIPLE);
    let help = if !is_long_thread {
        "each launch waits for the one before, so do in one launch all that need not wait"
    } else if yours.width() > ours.width() / 2 {
        "many threads do this much each, so are they repeating work that they could divide?"
    } else {
        "the other threads stand idle meanwhile, so give each a share of that work"
    };
    format!("{}\nhelp: {help}", lines.join("\n"))
}

fn streams_overlap(yours: &Measure, ours: &Measure) -> Result<()> {
    if ours.free_pieces < FEWEST_FREE_PIECES {
        return Ok(());
    }
    let needed = (yours.pieces * ours.free_pieces).div_ceil(OVERLAP_DIVISOR * ours.pieces);
    ensure!(
        yours.free_pieces >= needed,
        "too little of it is free to overlap\n\
         of your {} copies and launches, {} form one chain, each waiting for the one before\n\
         the solution has {} of {} in its longest, and a chain of up to {} of yours would pass\n\
         help: only work on different streams can overlap, and only if the host does not wait\n\
         in between, as it does for a copy without `_async`, or when a buffer is dropped.\n\
         An event makes a stream wait for *all* that was queued before the event",
        yours.pieces,
        yours.pieces - yours.free_pieces,
        ours.pieces - ours.free_pieces,
        ours.pieces,
        yours.pieces - needed,
    );
    Ok(())
}
