//! Access patterns for the counters. In a table of indices, `u32::MAX` means that the thread sits out.

#![allow(unsafe_op_in_unsafe_fn)]

#[path = "common/shared.rs"]
mod shared;

use cuda_std::{GpuFloat, bf16, kernel, thread};
use kernel_support::warp;
use shared::shared;

#[kernel]
pub unsafe fn add(a: &[f32], b: &[f32], out: *mut f32) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] + b[i];
    }
}

#[kernel]
pub unsafe fn transpose(input: *const f32, out: *mut f32, side: usize, pitch: usize) {
    let (tile, x) = (shared!(TILE: [f32; 32 * 34]), thread::thread_idx_x() as usize);
    let (left, top) = (thread::block_idx_x() as usize * 32, thread::block_idx_y() as usize * 32);
    let rows = (thread::thread_idx_y() as usize..32).step_by(8);
    rows.clone().for_each(|y| *tile.add(y * pitch + x) = *input.add((top + y) * side + left + x));
    thread::sync_threads();
    rows.for_each(|y| *out.add((left + y) * side + top + x) = *tile.add(x * pitch + y));
}

#[kernel]
pub unsafe fn naive_transpose(input: *const f32, out: *mut f32, side: u32) {
    let at = thread::index_2d();
    *out.add((at.x * side + at.y) as usize) = *input.add((at.y * side + at.x) as usize);
}

/// The lanes leave the loop one by one, and should store together afterwards.
#[kernel]
pub unsafe fn chase(next: *const u32, out: *mut u32) {
    let (mut at, mut hops) = (thread::index_1d(), 0);
    while at < 40 {
        (at, hops) = (*next.add(at as usize), hops + 1);
    }
    *out.add(thread::index_1d() as usize) = hops;
}

#[kernel]
pub unsafe fn tiled_product(a: &[f32], b: &[f32], c: *mut f32, n: usize) {
    const TILE: usize = 16;
    let (a_tile, b_tile) =
        (shared!(A_TILE: [f32; TILE * TILE]), shared!(B_TILE: [f32; TILE * TILE]));
    let (x, y) = (thread::thread_idx_x() as usize, thread::thread_idx_y() as usize);
    let (column, row) = (thread::index_2d().x as usize, thread::index_2d().y as usize);
    let mut sum = 0.0;
    for start in (0..n).step_by(TILE) {
        *a_tile.add(y * TILE + x) = a[row * n + start + x];
        *b_tile.add(y * TILE + x) = b[(start + y) * n + column];
        thread::sync_threads();
        for k in 0..TILE {
            sum += *a_tile.add(y * TILE + k) * *b_tile.add(k * TILE + x);
        }
        thread::sync_threads();
    }
    *c.add(row * n + column) = sum;
}

macro_rules! by_table {
    ($($global:ident $shared:ident $ty:ty;)*) => {$(
        #[kernel]
        pub unsafe fn $global(table: *const u32, input: *const $ty, out: *mut $ty) {
            let at = *table.add(thread::index_1d() as usize);
            if at != u32::MAX {
                *out.add(thread::index_1d() as usize) = *input.add(at as usize);
            }
        }

        #[kernel]
        pub unsafe fn $shared(table: *const u32, input: *const $ty, out: *mut $ty) {
            let (tile, t) = (shared!(TILE: [$ty; 1024]), thread::thread_idx_x() as usize);
            let at = *table.add(t);
            if at != u32::MAX {
                *tile.add(at as usize) = *input;
            }
            thread::sync_threads();
            if at != u32::MAX {
                *out.add(t) = *tile.add(at as usize);
            }
        }
    )*};
}

by_table! {
    global_1 shared_1 u8;
    global_4 shared_4 u32;
    global_8 shared_8 u64;
    global_16 shared_16 u128;
}

#[kernel]
pub unsafe fn add_bytes(a: &[u8], b: &[u8], out: *mut u8) {
    let i = thread::index_1d() as usize;
    if i < a.len() {
        *out.add(i) = a[i] + b[i];
    }
}

/// A warp for each row.
#[kernel]
pub unsafe fn matrix_vector(matrix: &[bf16], vector: &[f32], out: *mut f32) {
    let row = thread::index_1d() as usize / 32;
    let lane = thread::thread_idx_x() as usize % 32;
    let mut sum = 0.0;
    for column in (lane..vector.len()).step_by(32) {
        let weight = matrix[row * vector.len() + column].to_f32();
        sum = GpuFloat::mul_add(weight, vector[column], sum);
    }
    for distance in [16, 8, 4, 2, 1] {
        sum += warp::shuffle_down(u32::MAX, sum, distance);
    }
    if lane == 0 {
        *out.add(row) = sum;
    }
}
