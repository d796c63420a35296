//! Sorting a short list in one launch: a key's place is the count of the keys that come before it.
//!
//! That is n² comparisons. But they need no barrier, and spread over the whole card.

#[path = "common/digits.rs"]
mod digits;
#[path = "common/shapes.rs"]
mod shapes;
#[path = "common/together.rs"]
mod together;

use cuda_std::{kernel, thread};
use digits::ordered;
use shapes::RANKED_KEYS;
use together::warp_sum;

const LANES: u32 = 32;

/// Each warp finds the places of `RANKED_KEYS` of the `len` keys, and calls `put(from, to)` for each.
///
/// # Safety
/// Whole warps must call it, and `len` must not be 0.
#[inline(always)]
unsafe fn place<K: Ord + Copy>(len: u32, key: impl Fn(u32) -> K, put: impl Fn(usize, usize)) {
    let lane = thread::index_1d() % LANES;
    let first = thread::index_1d() / LANES * RANKED_KEYS as u32;
    let mut own_keys = [key(0); RANKED_KEYS];
    for j in 0..RANKED_KEYS {
        own_keys[j] = key((first + j as u32).min(len - 1));
    }

    // The lanes take turns along the whole list. Of two equal keys, the earlier stays first.
    let mut counts = [0u32; RANKED_KEYS];
    let mut i = lane;
    while i < len {
        let other = key(i);
        for j in 0..RANKED_KEYS {
            let is_earlier = i < first + j as u32;
            counts[j] += u32::from((other < own_keys[j]) | ((other == own_keys[j]) & is_earlier));
        }
        i += LANES;
    }

    for j in 0..RANKED_KEYS {
        let before = unsafe { warp_sum(counts[j]) };
        let from = first as usize + j;
        if lane == 0 && from < len as usize {
            put(from, before as usize);
        }
    }
}

/// Sorts `keys` into `sorted`, in the order of `total_cmp`.
///
/// # Safety
/// Launch a warp for each `RANKED_KEYS` keys, along x. There must be some, and room for them in `sorted`.
#[kernel]
pub unsafe fn floats(keys: &[f32], sorted: *mut f32) {
    let key = |i: u32| unsafe { ordered(*keys.get_unchecked(i as usize)) };
    unsafe { place(keys.len() as u32, key, |from, to| *sorted.add(to) = keys[from]) }
}

/// Sorts `keys`, and moves each one's value with it. Equal keys keep their order.
///
/// # Safety
/// Launch a warp for each `RANKED_KEYS` keys, along x. There must be some, and the other three lists
/// must be as long.
#[kernel]
pub unsafe fn pairs(keys: &[u64], values: &[u32], moved_keys: *mut u64, moved_values: *mut u32) {
    let key = |i: u32| unsafe { *keys.get_unchecked(i as usize) };
    let put = |from: usize, to: usize| unsafe {
        *moved_keys.add(to) = keys[from];
        *moved_values.add(to) = values[from];
    };
    unsafe { place(keys.len() as u32, key, put) }
}
