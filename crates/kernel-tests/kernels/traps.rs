//! Kernels that go wrong unless `kernel-builder` does its job.

#![allow(unsafe_op_in_unsafe_fn)]

#[path = "common/shared.rs"]
mod shared;

use core::sync::atomic::{AtomicU32, Ordering::*};
use cuda_std::atomic::AtomicF32;
use cuda_std::{GpuFloat, address_space, kernel, thread};
use kernel_support::{launch_bounds, warp};
use shared::shared;

#[kernel]
pub unsafe fn barrier_between_branches(out: *mut u32, limit: u32) {
    let (tile, t) = (shared!(TILE: [u32; 64]), thread::thread_idx_x());
    if t < limit {
        *tile.add(t as usize) = t;
    }
    thread::sync_threads();
    if t < limit {
        *out.add(t as usize) = *tile.add((limit - 1 - t) as usize);
    }
}

#[cfg(target_os = "cuda")]
#[kernel]
pub unsafe fn asm_between_branches(a: *mut u32, b: *mut u32, limit: u32) {
    let t = thread::thread_idx_x();
    if t < limit {
        *a.add(t as usize) = 1;
    }
    core::arch::asm!("bar.sync 0;");
    if t < limit {
        *b.add(t as usize) = 2;
    }
}

#[kernel]
pub unsafe fn ordered_add(counter: &AtomicU32) {
    counter.fetch_add(1, SeqCst);
}

#[kernel]
pub unsafe fn dynamic_reverse(out: *mut u32) {
    let (tile, t) =
        (cuda_std::shared::dynamic_shared_mem::<u32>(), thread::thread_idx_x() as usize);
    *tile.add(t) = cuda_std::warp::lane_id() + cuda_std::mem::dynamic_smem_size();
    thread::nanosleep(10);
    thread::sync_threads();
    *out.add(t) = *tile.add(thread::block_dim_x() as usize - 1 - t);
}

#[kernel]
pub unsafe fn float_atomics(cells: &[AtomicF32]) {
    cells[0].fetch_add(0.5, Relaxed);
    cells[1].fetch_add(1.0, AcqRel);
    cells[2].fetch_sub(2.0, SeqCst);
    cells[3].fetch_or(-0.0, Release);
    cells[4].store(cells[5].load(Acquire), SeqCst);
}

/// Rust has one static for all instances of a generic function.
#[kernel]
pub unsafe fn generic_shared(out: *mut u32) {
    fn slot<const N: usize>() -> *mut u32 {
        shared!(SLOT: [u32; 1])
    }
    *slot::<1>() = 5;
    *slot::<2>() = 6;
    *out = *slot::<1>();
}

const THREADS: u32 = 64;

#[launch_bounds(2 * THREADS, 3)]
#[kernel]
pub unsafe fn bounded(out: *mut u32) {
    #[address_space(constant)]
    static PRIMES: [u32; 4] = [2, 3, 5, 7];
    *out.add(thread::thread_idx_x() as usize) = PRIMES[thread::thread_idx_x() as usize % 4];
}

#[kernel]
pub unsafe fn fusing(a: f32, b: f32, c: f32, out: *mut f32) {
    *out = a * b + c;
    *out.add(1) = GpuFloat::mul_add(a, b, c);
    *out.add(2) = GpuFloat::log2(8.0 + c - c);
}

#[kernel]
pub unsafe fn collectives(out: *mut u32) {
    let (t, all) = (thread::thread_idx_x(), warp::ALL_LANES);
    let results = [
        warp::shuffle(all, t, 7),
        warp::shuffle_up(all, t, 2),
        warp::shuffle_down(all, t, 2),
        (warp::shuffle_xor(all, u64::from(t) << 32, 3) >> 32) as u32,
        warp::ballot(all, t < 36),
        thread::sync_threads_count(t % 2),
        thread::sync_threads_and(t),
        thread::sync_threads_or(t),
    ];
    if t == 33 {
        *out.cast() = results;
    }
}

#[kernel]
pub unsafe fn too_much_shared(out: *mut u32) {
    let tile = shared!(TILE: [u32; 16384]);
    *tile.add(thread::thread_idx_x() as usize) = 1;
    thread::sync_threads();
    *out = *tile.add(*out as usize);
}

#[kernel]
pub unsafe fn iterated_arrays(out: *mut u32) {
    let mut sum = thread::thread_idx_x();
    for (weight, distance) in (1..).zip([16, 8, 4, 2, 1]) {
        sum += weight * warp::shuffle_xor(warp::ALL_LANES, sum, distance);
    }
    *out.add(thread::thread_idx_x() as usize) = sum;
}

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Quad([f32; 4]);

#[kernel]
pub unsafe fn copy_quad(from: *const f32, to: *mut f32) {
    *to.cast::<Quad>() = *from.cast::<Quad>();
}
