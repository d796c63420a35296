//! Sums along an axis, with each block's threads laid out to fit the shape. They add up in `f64`.

#[path = "common/jobs.rs"]
mod jobs;
#[path = "common/pieces.rs"]
mod pieces;
#[path = "common/quad.rs"]
mod quad;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/target.rs"]
mod target;
#[path = "common/ticket.rs"]
mod ticket;

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::AcqRel};
use cuda_std::{address_space, kernel, thread};
use jobs::{AxisSum, Target};
use kernel_support::launch_bounds;
use kernel_support::warp::{self, ALL_LANES};
use pieces::Turns;
use quad::Quad;
use shapes::THIN_THREADS;
use ticket::take_ticket;

const THREADS: usize = THIN_THREADS as usize;
/// The most numbers in a piece.
const QUAD: usize = 4;

/// Which total a thread works on, and which of its sharers it is.
#[derive(Clone, Copy)]
struct Place {
    run: usize,
    column: usize,
    sharer: u32,
    /// False for a spare thread.
    has_total: bool,
}

#[inline(always)]
fn own_place(job: AxisSum) -> Place {
    // Neighbouring threads differ in their column first, then in their share, then in their run.
    let thread = thread::thread_idx_x();
    let column_in_block = thread % job.columns;
    let sharer = thread / job.columns % job.sharers;
    let run_in_block = thread / job.columns / job.sharers;

    // Blocks go across the columns first, and then on to the next runs.
    let blocks_across = job.after.div_ceil(job.columns);
    let block = thread::block_idx_x();
    let column = block % blocks_across * job.columns + column_in_block;
    let run = block / blocks_across * job.runs + run_in_block;
    let has_total = run_in_block < job.runs && run < job.before && column < job.after;
    Place { run: run as usize, column: column as usize, sharer, has_total }
}

/// This thread's sums of the pieces of its turns, `IN_FLIGHT` at a time. `numbers` opens a piece.
///
/// # Safety
/// `line` must have a piece for each turn, `stride` apart.
#[inline(always)]
unsafe fn add_turns<P: Copy, const WIDTH: usize, const IN_FLIGHT: usize>(
    (line, stride): (*const P, u32),
    mut turns: Turns,
    zero: P,
    numbers: impl Fn(P) -> [f64; WIDTH],
) -> [f64; WIDTH] {
    /// A short line is taken so many turns at a time, since a turn past its end still takes time.
    const FEW: usize = 4;
    let mut sums = [0.0; WIDTH];
    let mut add = |batch: &[P]| {
        for piece in batch {
            let piece = numbers(*piece);
            for i in 0..WIDTH {
                sums[i] += piece[i];
            }
        }
    };
    while IN_FLIGHT > FEW && turns.after(FEW).remain() {
        add(&unsafe { turns.load::<P, IN_FLIGHT>(line, stride, zero) });
        turns = turns.after(IN_FLIGHT);
    }
    while turns.remain() {
        add(&unsafe { turns.load::<P, FEW>(line, stride, zero) });
        turns = turns.after(FEW);
    }
    sums
}

/// Whether this block is the last of its totals' parts to have finished.
///
/// # Safety
/// Every thread of the block must call it, once, after writing its share of the part.
#[inline(always)]
unsafe fn is_last(finished: *const AtomicU32) -> bool {
    thread::sync_threads();
    let count = unsafe { &*finished.add(thread::block_idx_x() as usize) };
    let earlier = unsafe { take_ticket(|| count.fetch_add(1, AcqRel)) };
    earlier + 1 == thread::grid_dim_y() as usize
}

/// Adds up pieces of `WIDTH` numbers.
///
/// # Safety
/// As for [`narrow`].
#[inline(always)]
unsafe fn sum<P: Copy, const WIDTH: usize, const IN_FLIGHT: usize>(
    (input, zero): (*const P, P),
    (totals, divisor): (Target, f64),
    job: AxisSum,
    numbers: impl Fn(P) -> [f64; WIDTH],
) {
    // The sharers take turns along this block's part of the axis.
    let Place { run, column, sharer, has_total } = own_place(job);
    let after = job.after as usize;
    let line = input.wrapping_add(run * job.axis as usize * after + column);
    let part = thread::block_idx_y();
    let part_start = part * job.part_len;
    let part_end = part_start + job.part_len.min(job.axis - part_start);
    let end = if has_total { part_end } else { 0 };
    let turns = Turns { first: part_start + sharer, step: job.sharers, end };
    let mut sums =
        unsafe { add_turns::<P, WIDTH, IN_FLIGHT>((line, job.after), turns, zero, numbers) };

    let mut width = WIDTH;
    if job.folds == 1 {
        for i in 1..WIDTH {
            sums[0] += sums[i];
        }
        width = 1;
    }
    unsafe { add_sharers(&mut sums, width, sharer, job) };
    let total = run * after + column;
    let has_sums = has_total && sharer == 0;

    // If the axis is in parts, each leaves its sums in the workspace. The last to finish adds them
    // all up, in the order of the parts, so it does not matter which that is.
    let parts = thread::grid_dim_y();
    if parts > 1 {
        let totals_in_a_part = job.before * job.after;
        let own_line = (job.partial_sums as *mut [f64; WIDTH]).wrapping_add(total);
        if has_sums {
            unsafe { *own_line.add(part as usize * totals_in_a_part as usize) = sums };
        }
        if !unsafe { is_last(job.finished as *const AtomicU32) } {
            return;
        }
        let turns =
            Turns { first: sharer, step: job.sharers, end: if has_total { parts } else { 0 } };
        let line = (own_line.cast_const(), totals_in_a_part);
        sums = unsafe { add_turns::<_, WIDTH, 4>(line, turns, [0.0; WIDTH], |sums| sums) };
        unsafe { add_sharers(&mut sums, width, sharer, job) };
    }

    for i in 0..WIDTH {
        if has_sums && i < width {
            // A division is slow, and a plain sum needs none.
            let result = if divisor == 1.0 { sums[i] } else { sums[i] / divisor };
            unsafe { totals.set(total * width + i, result as f32) };
        }
    }
}

/// Gives sharer 0 the totals of the first `width` of all the sharers' sums, by halving.
///
/// # Safety
/// Every thread of the block must call it. A barrier must come between two calls.
#[inline(always)]
unsafe fn add_sharers<const WIDTH: usize>(
    sums: &mut [f64; WIDTH],
    width: usize,
    sharer: u32,
    job: AxisSum,
) {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[[f64; THREADS]; QUAD]> = MaybeUninit::uninit();

    let own_slot = (&raw mut SLOTS).cast::<f64>().wrapping_add(thread::thread_idx_x() as usize);
    let is_spare = thread::thread_idx_x() >= job.columns * job.sharers * job.runs;
    // A warp may hold several sharers of each of its totals, always the same distance apart.
    let fits_warps = (job.columns * job.sharers).is_power_of_two();
    let mut remaining = job.sharers;
    while remaining > 1 {
        // The upper half hand their sums to the lower, and have no more to do.
        let kept = remaining.div_ceil(2);
        let distance = kept * job.columns;
        if fits_warps && distance < warp::SIZE {
            for i in 0..WIDTH {
                if i < width {
                    sums[i] += unsafe { warp::shuffle_down(ALL_LANES, sums[i], distance) };
                }
            }
        } else {
            for i in 0..WIDTH {
                if i < width && sharer >= kept && sharer < remaining {
                    unsafe { *own_slot.add(i * THREADS) = sums[i] };
                }
            }
            thread::sync_threads();
            for i in 0..WIDTH {
                if i < width && sharer + kept < remaining && !is_spare {
                    sums[i] += unsafe { *own_slot.add(i * THREADS + distance as usize) };
                }
            }
        }
        remaining = kept;
    }
}

/// The totals along an axis, each over `divisor`, where a piece is one number.
///
/// # Safety
/// Launch blocks of whole warps, from `columns * sharers * runs` threads up to `THIN_THREADS`:
/// enough along x to cover the columns and the runs, and a row of them for each part along y. `input`
/// must hold what `job` says, and `totals` have room for them all.
#[kernel]
#[launch_bounds(THIN_THREADS, 6)]
pub unsafe fn narrow(input: *const f32, totals: Target, divisor: f64, job: AxisSum) {
    unsafe { sum::<f32, 1, 12>((input, 0.0), (totals, divisor), job, |number| [number.into()]) }
}

/// The same, where a piece is a quad.
///
/// # Safety
/// As for `narrow`, and `input` must start at a multiple of 16 bytes.
#[kernel]
#[launch_bounds(THIN_THREADS, 4)]
pub unsafe fn wide(input: *const f32, totals: Target, divisor: f64, job: AxisSum) {
    let quads = (input.cast(), Quad([0.0f32; QUAD]));
    unsafe { sum::<_, QUAD, 4>(quads, (totals, divisor), job, |Quad(four)| four.map(f64::from)) }
}
