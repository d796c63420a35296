//! Combining the values of a group of neighbouring threads, which may be part of a warp or many warps.

use core::mem::MaybeUninit;
use cuda_std::{address_space, thread};
use kernel_support::warp::{self, ALL_LANES, shuffle_xor};

/// A block has at most 1,024 threads.
const MOST_WARPS: usize = 32;

// ANCHOR: across_group
/// Gives each lane `combine` of the values of its `lanes` lanes, or of the whole warp if that is fewer.
///
/// # Safety
/// All 32 lanes must call it, with the same power of two.
#[inline(always)]
unsafe fn across_lanes(mut value: f32, lanes: u32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for distance in [16, 8, 4, 2, 1] {
        if distance < lanes {
            let partner = unsafe { shuffle_xor(ALL_LANES, value, distance) };
            value = combine(value, partner);
        }
    }
    value
}

/// Gives each thread `combine` of the values of its group, which has `group` threads.
///
/// # Safety
/// Every thread of a block of whole warps must call it, with the same power of two. The block must
/// hold a whole number of groups.
#[inline(always)]
pub unsafe fn across_group(value: f32, group: u32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f32; MOST_WARPS]> = MaybeUninit::uninit();

    let of_warp = unsafe { across_lanes(value, group, &combine) };
    if group <= warp::SIZE {
        return of_warp;
    }

    // Each warp leaves its result in a slot.
    let slots = (&raw mut SLOTS).cast::<f32>();
    let warp = thread::thread_idx_x() / warp::SIZE;
    let lane = thread::thread_idx_x() % warp::SIZE;
    if lane == 0 {
        unsafe { *slots.add(warp as usize) = of_warp };
    }
    thread::sync_threads();

    // Its lanes then fetch the slots of the group's warps, and combine those.
    let warps = group / warp::SIZE;
    let first_warp = warp / warps * warps;
    let of_a_warp = unsafe { *slots.add((first_warp + lane % warps) as usize) };
    thread::sync_threads(); // so that the next call may use the slots
    unsafe { across_lanes(of_a_warp, warps, &combine) }
}
// ANCHOR_END: across_group
