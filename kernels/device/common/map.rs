//! The one loop behind every element-wise operation on arrays.

use super::plan::{AXES, EACH, Plan};
use super::quad::Quad;
use cuda_std::thread;

// ANCHOR: locate
/// Where each of `N` inputs keeps its element for place `i` of the result.
#[inline(always)]
fn locate<const N: usize>(plan: &Plan, i: u32) -> [u32; N] {
    // Each input begins at its own start.
    let mut places = [0; N];
    places.copy_from_slice(&plan.starts[..N]);
    // Take the coordinates off `i` one at a time, last axis first.
    let mut rest = i;
    for axis in (0..AXES).rev() {
        let side = plan.shape[axis];
        if side > 1 {
            for input in 0..N {
                let coordinate = rest % side;
                places[input] += coordinate * plan.strides[input][axis];
            }
            rest /= side;
        }
    }
    places
}
// ANCHOR_END: locate

// ANCHOR: map
/// Writes `function` of the `N` inputs' elements to each place of `output`. `N` is 1 or 2.
///
/// # Safety
/// Launch a thread for each `EACH` elements, along x. `plan` must describe the inputs, and `output`
/// must have room for `plan.len` numbers. Every pointer must be a multiple of 16 bytes.
#[inline(always)]
pub unsafe fn map<const N: usize>(
    inputs: [*const f32; N],
    output: *mut f32,
    plan: Plan,
    function: impl Fn([f32; N]) -> f32,
) {
    // ANCHOR: piece
    let thread = thread::thread_idx_x() as usize;
    let threads = thread::block_dim_x() as usize;
    let block = thread::block_idx_x() as usize;
    let len = plan.len as usize;
    // The block's piece of the result. The last block's may run past the result's end.
    let block_start = block * threads * EACH;
    let block_end = block_start + threads * EACH;
    // ANCHOR_END: piece

    // ANCHOR: fast
    // The fast path: each thread does four neighbours.
    let is_contiguous = plan.is_dense == 1;
    if is_contiguous && block_end <= len {
        let i = block_start + EACH * thread;
        // One load of 16 bytes from each input.
        let mut loaded = [[0.0; EACH]; N];
        for input in 0..N {
            let place = plan.starts[input] as usize + i;
            let quad: Quad<f32> = unsafe { *inputs[input].add(place).cast() };
            loaded[input] = quad.0;
        }
        // Result `j` comes from number `j` of each input's four.
        let mut results = [0.0; EACH];
        for j in 0..EACH {
            let mut values = [0.0; N];
            for input in 0..N {
                values[input] = loaded[input][j];
            }
            results[j] = function(values);
        }
        unsafe { *output.add(i).cast() = Quad(results) };
        return;
    }
    // ANCHOR_END: fast

    // ANCHOR: general
    // The general path: the threads take the block's places in turn.
    let end = len.min(block_end);
    for i in (block_start + thread..end).step_by(threads) {
        let places = locate::<N>(&plan, i as u32);
        let mut values = [0.0; N];
        for input in 0..N {
            values[input] = unsafe { *inputs[input].add(places[input] as usize) };
        }
        unsafe { *output.add(i) = function(values) };
    }
    // ANCHOR_END: general
}
// ANCHOR_END: map
