//! Kernels for chapter 12's quiz, and for its page on `ldmatrix`. One is wrong on purpose.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use kernel_support::tensor::{load_matrices, mma_f16, shared_address};

kernel_support::requires!(sm_75);

/// Two `f16`s in one register, both 1.
const ONES: u32 = 0x3c00_3c00;

/// Multiplies an A in which only lane 5's first two numbers are 1 by a B that is all ones.
///
/// # Safety
/// Launch one block of 32 threads. `output` must have room for 32 numbers.
// ANCHOR: one_lane
#[kernel]
pub unsafe fn one_lane(output: *mut f32) {
    let lane = thread::thread_idx_x() as usize;
    let a = if lane == 5 { [ONES, 0] } else { [0, 0] };
    let c = unsafe { mma_f16(a, [ONES], [0.0; 4]) };
    unsafe { *output.add(lane) = c[0] };
}
// ANCHOR_END: one_lane

/// The first column of a product of ones, by an `mma` that the lanes past `rows` never reach.
///
/// # Safety
/// Launch one block of 32 threads. Only a `rows` of 8 is safe. `output` must have room for 8 numbers.
// ANCHOR: guarded_mma
#[kernel]
pub unsafe fn first_rows(output: *mut f32, rows: usize) {
    let lane = thread::thread_idx_x() as usize;
    let group = lane / 4;
    let pair = 2 * (lane % 4);
    if group < rows {
        let c = unsafe { mma_f16([ONES, 0], [ONES], [0.0; 4]) };
        if pair == 0 {
            unsafe { *output.add(group) = c[0] };
        }
    }
}
// ANCHOR_END: guarded_mma

// ANCHOR: who_gets_what
/// Eight 16-bit numbers, aligned as `ldmatrix` asks.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Chunk([u16; 8]);

/// Loads 32 labelled rows with one `ldmatrix`, and writes out the numbers that lane `watched` gets.
///
/// # Safety
/// Launch one block of 32 threads. `output` must have room for 8 numbers.
#[kernel]
pub unsafe fn who_gets_what(output: *mut u32, watched: usize) {
    #[address_space(shared)]
    static mut ROWS: [MaybeUninit<Chunk>; 32] = [MaybeUninit::uninit(); 32];
    let lane = thread::thread_idx_x() as usize;
    let own_row = unsafe { &raw mut ROWS[lane] }.cast::<Chunk>();

    // Each number says where it lies: 903 is in row 9 and column 3.
    for column in 0..8 {
        unsafe { (*own_row).0[column] = (100 * lane + column) as u16 };
    }
    thread::sync_threads();

    let registers = unsafe { load_matrices(shared_address(own_row)) };
    if lane == watched {
        for i in 0..4 {
            let low = registers[i] & 0xffff;
            let high = registers[i] >> 16;
            unsafe { *output.add(2 * i) = low };
            unsafe { *output.add(2 * i + 1) = high };
        }
    }
}
// ANCHOR_END: who_gets_what
