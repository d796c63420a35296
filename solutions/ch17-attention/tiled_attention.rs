//! Each number that a block fetches serves 64 queries. All the lanes of a warp read the same number
//! of a tile at once, which is a broadcast, so there are no bank conflicts. A thread with no query
//! still fetches its share, and attends both barriers.
//!
//! In a matrix product, zeros past the edge of a tile add nothing. Here a key of zeros would score
//! 0, and take a share of the softmax. So the last tile's loop stops at `count`.
//!
//! The total and the accumulators are all measured from the greatest score so far, and all take the
//! same correction when that rises. The log total adds the greatest back, and so depends on it no
//! longer: any probability is `exp(score - log_total)`.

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

    let mut greatest = f32::MIN;
    let mut total = 0.0;
    let mut accumulators = [0.0; SIZE];
    for first_key in (0..keys).step_by(KEYS) {
        // Fill: the threads take turns, so their loads coalesce.
        let count = KEYS.min(keys - first_key);
        for place in (thread..count * SIZE).step_by(THREADS) {
            unsafe { (*key_tile)[place] = k[first_key * SIZE + place] };
            unsafe { (*value_tile)[place] = v[first_key * SIZE + place] };
        }
        thread::sync_threads(); // both tiles are full

        for key in 0..count {
            let mut dot = 0.0;
            for column in 0..SIZE {
                dot += own_query[column] * unsafe { (*key_tile)[key * SIZE + column] };
            }
            let score = dot * SCALE;

            // Bring what has been added up so far to the new greatest, and add this key's share.
            let raised = greatest.max(score);
            let correction = exp(greatest - raised);
            let weight = exp(score - raised);
            greatest = raised;
            total = total * correction + weight;
            for column in 0..SIZE {
                let value = unsafe { (*value_tile)[key * SIZE + column] };
                accumulators[column] = accumulators[column] * correction + weight * value;
            }
        }
        thread::sync_threads(); // everyone has finished with them
    }

    if has_query {
        for column in 0..SIZE {
            unsafe { *output.add(query * SIZE + column) = accumulators[column] / total };
        }
        unsafe { *log_totals.add(query) = greatest + GpuFloat::ln(total) };
    }
}
