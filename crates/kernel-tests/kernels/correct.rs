//! Correct kernels that a careless checker would accuse.

#![allow(unsafe_op_in_unsafe_fn)]

#[path = "common/shared.rs"]
mod shared;

use core::sync::atomic::{AtomicU32, Ordering::*, fence};
use cuda_std::{kernel, thread};
use kernel_support::warp;
use shared::shared;

#[kernel]
pub unsafe fn atomic_counter(counter: &AtomicU32) {
    counter.fetch_add(1, Relaxed);
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Padded {
    tag: u8,
    value: u32,
}

#[inline(never)]
fn weigh(item: Padded, extra: Option<u64>) -> u32 {
    item.value + u32::from(item.tag) + extra.unwrap_or(0) as u32
}

#[kernel]
pub unsafe fn padding(out: *mut u32) {
    let (first, second) = (shared!(FIRST: [Padded; 4]), shared!(SECOND: [Padded; 4]));
    let (options, t) = (shared!(OPTIONS: [Option<u64>; 4]), thread::thread_idx_x() as usize);
    (*first.add(t)).tag = 1;
    (*first.add(t)).value = 10 * t as u32;
    if t == 0 {
        *options = Some(100)
    } else {
        *options.add(t) = None
    }
    thread::sync_threads();
    *second.add(t) = *first.add(3 - t);
    let option = *options.add(3 - t);
    thread::sync_threads();
    *out.add(t) = weigh(*second.add(3 - t), option);
}

#[kernel]
pub unsafe fn neighbouring_bytes(out: *mut u8) {
    *out.add(thread::index_1d() as usize) = thread::index_1d() as u8;
}

/// The optimiser would hoist the guarded load out of the loop, where it would race with the store.
#[kernel]
pub unsafe fn guarded_load(out: *mut u32, turns: u32) {
    let (slot, t) = (shared!(SLOT: [u32; 1]), thread::thread_idx_x());
    if t == 0 {
        *slot = 5;
    }
    let mut sum = 0;
    for turn in 0..turns {
        if t == 0 && turn % 2 == 1 {
            sum += *slot * turn;
        }
    }
    *out.add(t as usize) = sum;
}

#[kernel]
pub unsafe fn warp_exchange(out: *mut u32) {
    let (tile, t) = (shared!(TILE: [u32; 64]), thread::thread_idx_x() as usize);
    *tile.add(t) = t as u32;
    cuda_std::warp::sync_warp(warp::ALL_LANES);
    let other = *tile.add(t ^ 31);
    cuda_std::warp::sync_warp(warp::ALL_LANES);
    *tile.add(t) = other;
    thread::sync_threads();
    if t < 4 {
        *out.add(t) = *tile.add(t + 30);
    }
}

/// Lanes past the end of the block send nothing, and nothing of theirs is used.
#[kernel]
pub unsafe fn ragged_warp_sum(out: *mut u32) {
    let (t, len) = (thread::thread_idx_x(), thread::block_dim_x());
    let mut sum = t + 1;
    for distance in [16, 8, 4, 2, 1] {
        let other = warp::shuffle_down(u32::MAX >> (32 - len), sum, distance);
        sum += if t + distance < len { other } else { 0 };
    }
    if t == 0 {
        *out = sum;
    }
}

/// Each block waits for the one after it, so the first can finish only once all have started.
#[kernel]
pub unsafe fn backward_chain(ready: &[AtomicU32], totals: *mut u32) {
    let (block, is_leader) = (thread::block_idx_x() as usize, thread::thread_idx_x() == 0);
    let is_last = block + 1 == ready.len();
    while is_leader && !is_last && ready[block + 1].load(Acquire) == 0 {}
    thread::sync_threads();
    if thread::thread_idx_x() == 33 {
        *totals.add(block) = if is_last { 1 } else { *totals.add(block + 1) + 1 };
    }
    thread::sync_threads();
    if is_leader {
        ready[block].store(1, Release);
    }
}

#[kernel]
pub unsafe fn last_block_sums(tickets: &AtomicU32, parts: *mut u32, out: *mut u32) {
    *parts.add(thread::block_idx_x() as usize) = thread::block_idx_x();
    thread::device_fence();
    if tickets.fetch_add(1, Relaxed) + 1 == thread::grid_dim_x() {
        fence(Acquire);
        *out = (0..thread::grid_dim_x() as usize).map(|i| *parts.add(i)).sum();
    }
}

#[kernel]
pub unsafe fn volatile_flag(flag: *mut u32, data: *mut u32, out: *mut u32) {
    if thread::block_idx_x() == 1 {
        *data = 42;
        thread::device_fence();
        flag.write_volatile(1);
    } else {
        while flag.read_volatile() == 0 {}
        thread::device_fence();
        *out = *data;
    }
}

/// The lanes of one warp contend too, and `swap` is ordered only because the builder mends it.
#[kernel]
pub unsafe fn spin_lock(lock: &AtomicU32, counter: *mut u32) {
    while lock.swap(1, Acquire) == 1 {}
    *counter += 1;
    lock.store(0, Release);
}
