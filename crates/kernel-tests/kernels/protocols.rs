//! Ways for blocks to hand data on. A comment `// <name>` marks a line that a finding must name.

#![allow(unsafe_op_in_unsafe_fn)]

use core::sync::atomic::{AtomicU32, Ordering::*};
use cuda_std::atomic::BlockAtomicF32;
use cuda_std::{kernel, thread};
use kernel_support::warp;

/// `reach` is 0 for no fence, 1 for a block's and 2 for the device's.
fn fence(reach: u32) {
    match reach {
        0 => {}
        1 => block_fence(),
        _ => thread::device_fence(),
    }
}

fn block_fence() {
    #[cfg(target_os = "cuda")]
    unsafe {
        core::arch::asm!("membar.cta;")
    };
}

/// Every thread writes and fences, and one takes its block's ticket. The last block adds all up.
#[kernel]
pub unsafe fn ticket(parts: *mut u32, counts: &[AtomicU32], before: u32, after: u32) {
    let (tickets, total) = (&counts[0], &counts[1]);
    let (t, size) = (thread::thread_idx_x(), thread::block_dim_x());
    *parts.add(thread::index_1d() as usize) = 1;
    fence(before);
    thread::sync_threads();
    let is_last = t == 0 && tickets.fetch_add(1, Relaxed) == thread::grid_dim_x() - 1;
    if thread::sync_threads_or(is_last.into()) != 0 {
        fence(after);
        for block in 0..thread::grid_dim_x() {
            total.fetch_add(*parts.add((block * size + t) as usize), Relaxed); // <ticket>
        }
    }
}

/// The same for blocks of one warp, which learn of the ticket by a shuffle.
#[kernel]
pub unsafe fn ticket_by_shuffle(parts: *mut u32, counts: &[AtomicU32]) {
    let (tickets, total) = (&counts[0], &counts[1]);
    let (lane, blocks) = (thread::thread_idx_x(), thread::grid_dim_x());
    let mut ticket = 0;
    if lane == 0 {
        *parts.add(thread::block_idx_x() as usize) = 1;
        thread::device_fence();
        ticket = tickets.fetch_add(1, Relaxed);
    }
    if warp::shuffle(u32::MAX, ticket, 0) == blocks - 1 && lane < blocks {
        thread::device_fence();
        total.fetch_add(*parts.add(lane as usize), Relaxed);
    }
}

/// A barrier for the whole grid, after which each thread reads what the next block wrote.
#[kernel]
pub unsafe fn grid_barrier(parts: *mut u32, counts: &[AtomicU32]) {
    let (arrived, total) = (&counts[0], &counts[1]);
    let (i, size, blocks) = (thread::index_1d(), thread::block_dim_x(), thread::grid_dim_x());
    *parts.add(i as usize) = 1;
    thread::sync_threads();
    if thread::thread_idx_x() == 0 {
        thread::device_fence();
        arrived.fetch_add(1, Relaxed);
        while arrived.load(Relaxed) < blocks {}
        thread::device_fence();
    }
    thread::sync_threads();
    total.fetch_add(*parts.add(((i + size) % (size * blocks)) as usize), Relaxed);
}

#[kernel]
pub unsafe fn lock(held: &[AtomicU32], total: *mut u32, reach: u32) {
    while held[0].compare_exchange(0, 1, Relaxed, Relaxed).is_err() {}
    fence(reach);
    *total += 1; // <lock>
    fence(reach);
    held[0].store(0, Relaxed);
}

#[kernel]
pub unsafe fn narrow_atomic(total: *mut f32) {
    (*total.cast::<BlockAtomicF32>()).fetch_add(1.0, Relaxed); // <narrow_atomic>
}
