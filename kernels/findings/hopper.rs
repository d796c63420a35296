//! Findings with Hopper's instructions: a wait that is missing, and a wrong count of bytes.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use kernel_support::hopper::{Mbarrier, bulk_copy};
use kernel_support::tensor::shared_address;

kernel_support::requires!(sm_90a);

/// The host's descriptor of a matrix.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct TensorMap([u64; 16]);

/// Room for a box of 2×4, aligned as a bulk copy needs.
#[repr(C, align(128))]
struct Tile([f32; 8]);

// ANCHOR: fetch
/// Fetches the 2×4 box whose corner is row 1 and column 4, and writes it to `output`.
///
/// # Safety
/// Launch one block of 8 threads. `bytes` must be 32, and `waits` must be 1.
#[kernel]
pub unsafe fn fetch(_matrix: TensorMap, output: *mut f32, bytes: u32, waits: u32) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut FULL: MaybeUninit<u64> = MaybeUninit::uninit();

    let thread = thread::thread_idx_x() as usize;
    let matrix = kernel_support::tensor_map!(fetch, 0);
    let tile = (&raw mut TILE).cast::<Tile>();
    let full = Mbarrier(shared_address(&raw const FULL));
    if thread == 0 {
        unsafe { full.init(1) };
        unsafe { full.arrive_expecting(bytes) };
        unsafe { bulk_copy(shared_address(tile), matrix, (1, 4), full) };
    }
    thread::sync_threads();
    if waits == 1 {
        unsafe { full.wait(0) };
    }
    unsafe { *output.add(thread) = (*tile).0[thread] };
}
// ANCHOR_END: fetch
