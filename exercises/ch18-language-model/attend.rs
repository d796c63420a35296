//! The newest token has one query in each head, and looks back at the *cache*: the keys and the
//! values of every position so far, its own among them. So nothing is masked. A block of 128
//! threads takes each head of queries:
//!
//! - A position's score is the dot product of the query with its key, over `sqrt(size)`.
//! - The head's output is the positions' values, each times the softmax of its score, added up.
//!
//! `queries` and `output` are heads × `size`. `keys` and `values` have a row for each position.
//! A row has heads / `group` heads, each of `size` numbers, and query `h` uses head `h / group`
//! of the row. `size` is a multiple of 4, up to 128. There may be any number of positions from 1
//! up, so no array of a fixed length will hold their scores, which may be hundreds above or below
//! 0.
//!
//! `scores` has room for heads × positions numbers, and starts with rubbish in it. Use it or not,
//! as you like.
//!
//! Take one head of 4, and the query `[2, 0, 0, 0]`. The keys `[1, 0, 0, 0]` and `[0, 5, 0, 0]`
//! score 1 and 0, whose softmax is 0.73 and 0.27. With the values `[100, 0, 0, 1]` and
//! `[0, 100, 0, 1]`, the output is `[73, 27, 0, 1]`, to the nearest whole number.
//!
//! Once it passes, the model uses your kernel when you run this:
//!
//! ```sh
//! cargo run -p ch18-language-model -- --yours --prompt "Why is the sky blue?"
//! ```

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, intrinsics, kernel, thread};
use kernel_support::warp::{ALL_LANES, shuffle_xor};

/// The threads in a block.
const THREADS: usize = 128;

/// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
#[inline(always)]
fn exp(x: f32) -> f32 {
    unsafe { intrinsics::fast_expf(x) }
}

/// Combines the values of all the block's threads, two at a time, and gives each thread the result.
///
/// # Safety
/// All `THREADS` threads must call it.
#[inline(always)]
unsafe fn across_block(mut value: f32, combine: impl Fn(f32, f32) -> f32) -> f32 {
    const WARPS: usize = THREADS / 32;
    #[address_space(shared)]
    static mut SLOTS: MaybeUninit<[f32; WARPS]> = MaybeUninit::uninit();
    let slots = (&raw mut SLOTS).cast::<[f32; WARPS]>();
    let thread = thread::thread_idx_x() as usize;

    for bit in [16, 8, 4, 2, 1] {
        let theirs = unsafe { shuffle_xor(ALL_LANES, value, bit) };
        value = combine(value, theirs);
    }
    if thread.is_multiple_of(32) {
        unsafe { (*slots)[thread / 32] = value };
    }
    thread::sync_threads(); // every warp has filled its slot

    let mut result = unsafe { (*slots)[0] };
    for warp in 1..WARPS {
        result = combine(result, unsafe { (*slots)[warp] });
    }
    thread::sync_threads(); // so that the next call may use the slots
    result
}

/// Writes one token's attention to the cache.
///
/// # Safety
/// Launch a block of `THREADS` for each head of queries, along x. `size` must be at most `THREADS`.
/// `scores` must have room for each position of each head, and `output` must be as long as `queries`.
#[kernel]
pub unsafe fn attend(
    queries: &[f32],
    keys: &[f32],
    values: &[f32],
    size: u32,
    group: u32,
    scores: *mut f32,
    output: *mut f32,
) {
    let size = size as usize;
    let thread = thread::thread_idx_x() as usize;
    let head = thread::block_idx_x() as usize;
    // The numbers in one position's row of `keys`, or of `values`.
    let row_width = queries.len() / group as usize;
    let positions = keys.len() / row_width;

    // TODO: score each position, take the softmax, and blend the values.
}
