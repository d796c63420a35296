//! Write attention for one small head, with a thread for each query. Every query sees every key.
//! Its scores are its dot products with the keys, times `SCALE`, and its output is the values, each
//! times the softmax of its key's score, added up. Each row of `q`, `k`, `v` and `output` has
//! `SIZE` numbers.
//!
//! Training needs one more number for each query: write `ln(sum of exp(score))` to `log_totals`.
//! From that, the backward pass can make any probability again, so none has to be stored.
//!
//! Bring the keys and the values through shared memory a tile at a time, so that a block reads each
//! only once. Read each query once too. There may be any number of queries, and any number of keys
//! from 1 up. Scores may be hundreds above or below 0.
//!
//! If a query scores 800 with each of two keys, whose values start `[1, 0]` and `[3, 8]`, its
//! output starts `[2, 4]`, and its log total is 800 + `ln(2)`.

use core::mem::MaybeUninit;
use cuda_std::{GpuFloat, address_space, intrinsics, kernel, thread};

/// The numbers in a query, a key or a value.
const SIZE: usize = 16;
/// One over the root of `SIZE`.
const SCALE: f32 = 0.25;
/// The threads in a block.
const THREADS: usize = 64;
/// The keys, or the values, in a tile.
const KEYS: usize = 32;
/// Its rows lie one after another, as they do in `k` and `v`.
type Tile = [f32; KEYS * SIZE];

/// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
#[inline(always)]
fn exp(x: f32) -> f32 {
    unsafe { intrinsics::fast_expf(x) }
}

/// Writes each query's attention to all the keys, and the logarithm of its softmax's total.
///
/// # Safety
/// Launch a thread for each query along x, in blocks of `THREADS`. `output` must be as long as `q`,
/// and `log_totals` must have room for each query.
#[kernel]
pub unsafe fn tiled_attention(
    q: &[f32],
    k: &[f32],
    v: &[f32],
    output: *mut f32,
    log_totals: *mut f32,
) {
    #[address_space(shared)]
    static mut KEY_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut VALUE_TILE: MaybeUninit<Tile> = MaybeUninit::uninit();
    // Read and write through these, as in `unsafe { (*key_tile)[key * SIZE + column] }`.
    let key_tile = (&raw mut KEY_TILE).cast::<Tile>();
    let value_tile = (&raw mut VALUE_TILE).cast::<Tile>();

    let keys = k.len() / SIZE;
    let thread = thread::thread_idx_x() as usize;
    let query = thread::index_1d() as usize;
    let has_query = query < q.len() / SIZE;

    // The query stays in registers.
    let mut own_query = [0.0; SIZE];
    if has_query {
        for column in 0..SIZE {
            own_query[column] = q[query * SIZE + column];
        }
    }

    // TODO: for each tile, fill it, and take this query through its keys with an online softmax.
    // Then write the output and the log total.
}
