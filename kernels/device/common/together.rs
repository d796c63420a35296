//! Sums and scans by a whole warp or a whole block.

#![allow(dead_code)]

use core::mem::MaybeUninit;
use core::ops::Add;
use cuda_std::{address_space, thread};
use kernel_support::warp::{self, ALL_LANES, Shuffle};

/// The lane that holds a warp's total after [`warp_scan`].
pub const LAST_LANE: u32 = warp::SIZE - 1;

/// A block has at most 1,024 threads.
const MOST_WARPS: usize = 32;

// ANCHOR: warp_and_lane
/// This thread's warp within its block, and its lane within that warp.
#[inline(always)]
pub fn warp_and_lane() -> (usize, usize) {
    let thread = thread::thread_idx_x();
    let warp = thread / warp::SIZE;
    let lane = thread % warp::SIZE;
    (warp as usize, lane as usize)
}
// ANCHOR_END: warp_and_lane

// ANCHOR: warp_sum
/// Gives lane 0 the sum of all 32 lanes' values.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
pub unsafe fn warp_sum<T: Shuffle + Add<Output = T>>(mut value: T) -> T {
    for distance in [16, 8, 4, 2, 1] {
        let further_on = unsafe { warp::shuffle_down(ALL_LANES, value, distance) };
        value = value + further_on;
    }
    value
}
// ANCHOR_END: warp_sum

// ANCHOR: block_sum
/// Gives thread 0 the sum of all the block's values.
///
/// # Safety
/// Every thread must call it, in a block of whole warps along x. `slots` must be shared memory,
/// with room for one value a warp.
#[inline(always)]
pub unsafe fn block_sum<T: Shuffle + Add<Output = T> + Default>(value: T, slots: *mut T) -> T {
    let (warp, lane) = warp_and_lane();
    let warps = (thread::block_dim_x() / warp::SIZE) as usize;

    // Each warp adds up its own lanes, and leaves the result in its slot.
    let sum = unsafe { warp_sum(value) };
    if lane == 0 {
        unsafe { *slots.add(warp) = sum };
    }
    thread::sync_threads();
    if warp > 0 {
        return sum;
    }

    // Warp 0 adds up the slots. A lane with no slot brings a zero.
    let from_slot = if lane < warps { unsafe { *slots.add(lane) } } else { T::default() };
    unsafe { warp_sum(from_slot) }
}
// ANCHOR_END: block_sum

// ANCHOR: warp_scan
/// Gives each lane the sum of its own value and those of all the lanes before it.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
pub unsafe fn warp_scan(mut sum: u32) -> u32 {
    let lane = thread::thread_idx_x() % warp::SIZE;
    for distance in [1, 2, 4, 8, 16] {
        let earlier = unsafe { warp::shuffle_up(ALL_LANES, sum, distance) };
        // A lane with nobody that far back has got its own sum, and must not add it.
        if lane >= distance {
            sum = sum.wrapping_add(earlier);
        }
    }
    sum
}
// ANCHOR_END: warp_scan

// ANCHOR: block_scan
/// Gives each thread the sum of the values of the threads before it, and the block's total.
///
/// # Safety
/// Every thread must call it, in a block of whole warps along x. A barrier must come between two
/// calls.
#[inline(always)]
pub unsafe fn block_scan(value: u32) -> (u32, u32) {
    #[address_space(shared)]
    static mut TOTALS: [MaybeUninit<u32>; MOST_WARPS] = [MaybeUninit::uninit(); MOST_WARPS];

    let (warp, lane) = warp_and_lane();
    let warps = (thread::block_dim_x() / warp::SIZE) as usize;

    // ANCHOR: within_warp
    // 1. Scan within the warp. Its last lane then holds the warp's total.
    let up_to_me = unsafe { warp_scan(value) };
    if lane == LAST_LANE as usize {
        unsafe { TOTALS[warp] = MaybeUninit::new(up_to_me) };
    }
    thread::sync_threads();
    // ANCHOR_END: within_warp

    // ANCHOR: scan_totals
    // 2. Scan the totals, with lane n standing for warp n. Each warp does this for itself, which
    // saves a second barrier.
    let total = if lane < warps { unsafe { TOTALS[lane].assume_init() } } else { 0 };
    let running = unsafe { warp_scan(total) };
    let before_total = running.wrapping_sub(total);
    // ANCHOR_END: scan_totals

    // ANCHOR: before_me
    // 3. Ask the lane that stands for this warp how much comes before it.
    let before_warp = unsafe { warp::shuffle(ALL_LANES, before_total, warp as u32) };
    let before_me = before_warp.wrapping_add(up_to_me).wrapping_sub(value);
    let block_total = unsafe { warp::shuffle(ALL_LANES, running, LAST_LANE) };
    (before_me, block_total)
    // ANCHOR_END: before_me
}
// ANCHOR_END: block_scan
