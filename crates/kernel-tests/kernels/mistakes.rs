//! Wrong kernels. A comment `// <name>` marks a line that a test expects a finding to name.

#![allow(unsafe_op_in_unsafe_fn)]

#[path = "common/shared.rs"]
mod shared;

use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::*};
use cuda_std::{kernel, thread};
use kernel_support::warp;
use shared::shared;

#[kernel]
pub unsafe fn no_guard(out: *mut f32) {
    *out.add(thread::index_1d() as usize) = 1.0; // <no_guard>
}

/// The optimiser would sink this load into the guard below it.
#[kernel]
pub unsafe fn late_guard(input: *const f32, out: *mut f32, len: usize) {
    let i = thread::index_1d() as usize;
    let x = *input.add(i); // <late_guard>
    if i < len {
        *out.add(i) = x;
    }
}

#[kernel]
pub unsafe fn left_neighbour(out: *mut u32) {
    let (tile, t) = (shared!(TILE: [u32; 32]), thread::thread_idx_x() as usize);
    *tile.add(t) = 1;
    thread::sync_threads();
    *out.add(t) = *tile.add(t).sub(1); // <left_neighbour>
}

#[kernel]
pub unsafe fn fill_2d(out: *mut f32, rows: u32, columns: u32) {
    let at = thread::index_2d();
    if at.y < rows && at.x < columns {
        *out.add((at.y * columns + at.x) as usize) = 1.0; // <fill_2d>
    }
}

#[kernel]
pub unsafe fn no_second_barrier(a: &[f32], b: &[f32], c: *mut f32) {
    let (a_tile, b_tile) = (shared!(A_TILE: [f32; 16]), shared!(B_TILE: [f32; 16]));
    let (x, y) = (thread::thread_idx_x() as usize, thread::thread_idx_y() as usize);
    let (column, row) = (thread::index_2d().x as usize, thread::index_2d().y as usize);
    let mut sum = 0.0;
    for start in [0, 4] {
        *a_tile.add(y * 4 + x) = a[row * 8 + start + x]; // <tile_store>
        *b_tile.add(y * 4 + x) = b[(start + y) * 8 + column];
        thread::sync_threads();
        for k in 0..4 {
            sum += *a_tile.add(y * 4 + k) * *b_tile.add(k * 4 + x); // <tile_load>
        }
    }
    *c.add(row * 8 + column) = sum;
}

/// Thread 0 reads an element of a tile, of which only the first is written.
#[kernel]
pub unsafe fn tile_element(place: usize, out: *mut f32) {
    #[cuda_std::address_space(shared)]
    static mut GRID: MaybeUninit<[[[f32; 33]; 4]; 2]> = MaybeUninit::uninit();
    let tile = (&raw mut GRID).cast::<f32>();
    *tile = 1.0;
    *out = *tile.add(place); // <tile_element>
}

#[kernel]
pub unsafe fn pair_element(out: *mut u32) {
    let pairs = shared!(PAIRS: [(u32, u32); 4]);
    *out = (*pairs.add(3)).1; // <pair_element>
}

/// The optimiser would pass each thread's own store straight to its load.
#[kernel]
pub unsafe fn store_then_load(out: *mut u32) {
    let (slot, t) = (shared!(SLOT: [u32; 1]), thread::thread_idx_x());
    *slot = t; // <store_then_load>
    *out.add(t as usize) = *slot;
}

/// The simulator runs the writing warp first, so the answer comes out right.
#[kernel]
pub unsafe fn lucky_order(out: *mut u32) {
    let (slot, t) = (shared!(SLOT: [u32; 1]), thread::thread_idx_x());
    if t == 0 {
        *slot = 7; // <lucky_write>
    }
    if t == 40 {
        *out = *slot; // <lucky_read>
    }
}

#[kernel]
pub unsafe fn no_warp_sync(out: *mut u32) {
    let (tile, t) = (shared!(TILE: [u32; 32]), thread::thread_idx_x() as usize);
    *tile.add(t) = t as u32;
    cuda_std::warp::sync_warp(if t < 16 { 0xffff } else { 0xffff_0000 });
    *out.add(t) = *tile.add(31 - t); // <no_warp_sync>
}

#[kernel]
pub unsafe fn split_barrier(out: *mut u32) {
    let t = thread::thread_idx_x();
    if t < 5 {
        thread::sync_threads(); // <barrier_a>
        *out.add(t as usize) = 1;
    } else {
        thread::sync_threads(); // <barrier_b>
        *out.add(t as usize) = 2;
    }
}

#[kernel]
pub unsafe fn early_return(out: *mut u32, len: u32) {
    let t = thread::thread_idx_x();
    if t >= len {
        return;
    }
    thread::sync_threads(); // <early_return>
    *out.add(t as usize) = t;
}

#[kernel]
pub unsafe fn plus_equals(counter: *mut u32) {
    *counter += 1; // <plus_equals>
}

#[kernel]
pub unsafe fn plain_read_of_atomic(counter: &AtomicU32, out: *mut u32) {
    counter.fetch_add(1, Relaxed);
    if thread::index_1d() == 63 {
        *out = *counter.as_ptr(); // <plain_read_of_atomic>
    }
}

#[kernel]
pub unsafe fn flag_without_fence(flag: &AtomicU32, data: *mut u32, out: *mut u32) {
    if thread::block_idx_x() == 1 {
        *data = 42;
        flag.store(1, Relaxed);
    } else {
        while flag.load(Relaxed) == 0 {}
        *out = *data; // <flag_without_fence>
    }
}

/// Blocks 0 to 2 read; block 3 waits for only two of them before it writes.
#[kernel]
pub unsafe fn forgotten_reader(done: &[AtomicU32], data: *mut u32, out: *mut u32) {
    let block = thread::block_idx_x() as usize;
    if block < 3 {
        *out.add(block) = *data;
        done[block].store(1, Release);
    } else {
        while done[0].load(Acquire) == 0 || done[1].load(Acquire) == 0 {}
        *data = 1; // <forgotten_reader>
    }
}

#[kernel]
pub unsafe fn sum_of_eight(out: *mut f32) {
    let (slots, t) = (shared!(SLOTS: [f32; 8]), thread::thread_idx_x() as usize);
    if t < 7 {
        *slots.add(t) = 1.0;
    }
    thread::sync_threads();
    if t == 0 {
        *out = (0..8).map(|i| *slots.add(i)).sum(); // <sum_of_eight>
    }
}

/// The optimiser would turn this read into a constant.
#[kernel]
pub unsafe fn never_written(out: *mut f32) {
    *out = *shared!(SLOTS: [f32; 8]).add(3); // <never_written>
}

#[kernel]
pub unsafe fn outside_mask(out: *mut u32) {
    let t = thread::thread_idx_x();
    *out.add(t as usize) = warp::shuffle_down(0xff, t, 1); // <outside_mask>
}

#[kernel]
pub unsafe fn absent_lane(out: *mut u32) {
    let t = thread::thread_idx_x();
    let other = warp::shuffle_down(warp::ALL_LANES, t, 16); // <absent_lane>
    *out.add(t as usize) = t + other;
}

#[kernel]
pub unsafe fn misaligned(input: *const u32, out: *mut u64) {
    *out = *input.add(1).cast::<u64>(); // <misaligned>
}

#[kernel]
pub unsafe fn endless(out: *mut u32, step: u32) {
    #[rustfmt::skip]
    while *out != 1 { *out = (*out).wrapping_add(step) }; // <endless>
}

#[kernel]
pub unsafe fn waits_for_nobody(flag: &AtomicU32) {
    while flag.load(Acquire) == 0 {} // <waits_for_nobody>
}

#[kernel]
pub unsafe fn deadlock() {
    if thread::thread_idx_x() < 16 {
        cuda_std::warp::sync_warp(warp::ALL_LANES); // <deadlock>
    }
    thread::sync_threads();
}

#[kernel]
pub unsafe fn wrapping_index(out: *mut u32, scale: u32) {
    *out = thread::block_dim_x() * scale; // <wrapping_index>
}

#[kernel]
pub unsafe fn assertion(input: &[u32]) {
    let x = input[thread::index_1d() as usize];
    assert!(x.is_multiple_of(5), "{x} is odd one out"); // <assertion>
}

/// `cuda_std`'s own assertions would trap.
#[kernel]
pub unsafe fn equality(x: u32) {
    cuda_std::assert_eq!(x, 3); // <equality>
}

/// This panics inside `core`, at a line that is not the caller's.
#[kernel]
pub unsafe fn panic_in_core(out: *mut usize, step: usize) {
    *out = (0..9).step_by(step).count(); // <panic_in_core>
}

#[kernel]
pub unsafe fn bottomless(out: *mut u64) {
    #[inline(never)]
    unsafe fn descend(out: *mut u64) -> u64 {
        if out.read_volatile() == 0 { descend(out) ^ out.read_volatile() } else { 0 }
    }
    *out = descend(out);
}
