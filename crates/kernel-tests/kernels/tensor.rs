//! Every form of `mma`, `ldmatrix` and `cp.async` that the simulator runs, and mistakes with them.

#![allow(unsafe_op_in_unsafe_fn)]

#[path = "common/shared.rs"]
mod shared;

use core::array::from_fn;
use cuda_std::{kernel, thread};
use kernel_support::ptx;
use kernel_support::tensor::*;
use shared::shared;

kernel_support::requires!(sm_80);

#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Quad([u32; 4]);

/// Each lane takes 6 words of A and B and 4 sums, and gives 4 sums for each of the 5 forms.
#[kernel]
pub unsafe fn products(words: &[u32], sums: &[f32], out: *mut f32) {
    let lane = thread::thread_idx_x() as usize;
    let w: [u32; 6] = from_fn(|i| words[6 * lane + i]);
    let (a, b, c) = ([w[0], w[1], w[2], w[3]], [w[4], w[5]], from_fn(|i| sums[4 * lane + i]));
    *out.add(20 * lane).cast() = [
        mma_f16([a[0], a[1]], [b[0]], c),
        mma_bf16([a[0], a[1]], [b[0]], c),
        mma_bf16_k16(a, b, c),
        mma_tf32(a, b, c),
        mma_f16_k16(a, b, c),
    ];
}

#[allow(unused)]
unsafe fn mma_f16_k16(a: [u32; 4], b: [u32; 2], mut c: [f32; 4]) -> [f32; 4] {
    ptx!(
        "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {{{0}, {1}, {2}, {3}}},",
        "{{{4}, {5}, {6}, {7}}}, {{{8}, {9}}}, {{{0}, {1}, {2}, {3}}};",
        inout(reg32) c[0], inout(reg32) c[1], inout(reg32) c[2], inout(reg32) c[3],
        in(reg32) a[0], in(reg32) a[1], in(reg32) a[2], in(reg32) a[3], in(reg32) b[0], in(reg32) b[1],
    );
    c
}

/// Two matrices transposed, then one as it is; then copies of 4 bytes, and of 5 bytes out of 8.
#[allow(unused)]
unsafe fn other_forms(row: u32, from: *const u32) -> [u32; 3] {
    let (a, b, c);
    ptx!(
        "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {{{0}, {1}}}, [{3}];",
        "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {{{2}}}, [{3}];",
        "bar.sync 0;",
        "cp.async.ca.shared.global [{3}], [{4}], 4;",
        "cp.async.ca.shared.global [{3} + 8], [{4} + 8], 8, 5;",
        "cp.async.wait_all;",
        out(reg32) a, out(reg32) b, out(reg32) c, in(reg32) row, in(reg64) from.expose_provenance(),
    );
    [a, b, c]
}

/// Each lane copies a row of 4 words, except that lane 9 asks for zeros. It gives 11 words.
#[kernel]
pub unsafe fn loads(words: &[u32], out: *mut u32) {
    let (tile, lane) = (shared!(TILE: [Quad; 32]), thread::thread_idx_x() as usize);
    let (own, other) = (tile.add(lane), tile.add(lane * 7 % 32));
    copy_async(shared_address(own), &words[4 * lane], lane != 9);
    commit_copies();
    wait_for_copies::<0>();
    thread::sync_threads();
    *out.add(11 * lane).cast() = load_matrices(shared_address(other));
    *out.add(11 * lane + 4).cast() = other_forms(shared_address(other), &words[4 * lane]);
    *out.add(11 * lane + 7).cast() = (*other).0;
}

/// `mistake` is 1 to wait for too little, 2 to leave out the barrier, and 3 to refill too early.
#[kernel]
pub unsafe fn pipeline(words: &[u32], out: *mut u32, mistake: u32) {
    let (tile, t) = (shared!(TILE: [Quad; 32]), thread::thread_idx_x() as usize);
    copy_async(shared_address(tile.add(t)), &words[4 * t], true);
    commit_copies();
    if mistake != 1 {
        commit_copies();
    }
    wait_for_copies::<1>();
    if mistake != 2 {
        thread::sync_threads();
    }
    *out.add(t) = (*tile.add(t ^ 1)).0[0];
    if mistake == 3 {
        copy_async(shared_address(tile.add(t)), &words[4 * t], true);
    }
}

#[kernel]
pub unsafe fn half_a_warp(out: *mut f32) {
    let t = thread::thread_idx_x();
    if t < 16 {
        *out.add(t as usize) = mma_f16([t, t], [t], [0.0; 4])[0];
    }
}
