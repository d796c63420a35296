//! The one loop behind every element-wise operation on arrays.

use super::plan::{AXES, CONTIGUOUS, EACH, IN_QUADS, Plan};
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
            // For the first axis, all that is left is the coordinate, which saves a division.
            let is_first = plan.shape[..axis].iter().product::<u32>() == 1;
            let mut coordinate = rest;
            if !is_first {
                coordinate = rest % side;
                rest /= side;
            }
            for input in 0..N {
                places[input] += coordinate * plan.strides[input][axis];
            }
        }
    }
    places
}
// ANCHOR_END: locate

// ANCHOR: load_quads
/// Each input's elements for place `i` of the result and the three after it, with one load each.
///
/// # Safety
/// `plan` must describe the inputs, and say that they suit quads. `i` must be a multiple of `EACH`.
#[inline(always)]
unsafe fn load_quads<const N: usize>(
    inputs: [*const f32; N],
    plan: &Plan,
    i: u32,
) -> [[f32; EACH]; N] {
    let mut loaded = [[0.0; EACH]; N];
    if plan.is_dense == CONTIGUOUS {
        for input in 0..N {
            let place = plan.starts[input] as usize + i as usize;
            let quad: Quad<f32> = unsafe { *inputs[input].add(place).cast() };
            loaded[input] = quad.0;
        }
        return loaded;
    }
    // All four places are in one row, so only the first need be located.
    let places = locate::<N>(plan, i);
    for input in 0..N {
        let first = unsafe { inputs[input].add(places[input] as usize) };
        let is_stretched = plan.strides[input][AXES - 1] == 0;
        if is_stretched {
            loaded[input] = [unsafe { *first }; EACH];
        } else {
            let quad: Quad<f32> = unsafe { *first.cast() };
            loaded[input] = quad.0;
        }
    }
    loaded
}
// ANCHOR_END: load_quads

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
    let is_contiguous = plan.is_dense == CONTIGUOUS;
    if (is_contiguous || plan.is_dense == IN_QUADS) && block_end <= len {
        let i = block_start + EACH * thread;
        let loaded = unsafe { load_quads(inputs, &plan, i as u32) };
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
    let own_place = |turn: usize| block_start + turn * threads + thread;
    let mut places = [[0; N]; EACH];
    for turn in 0..EACH {
        // A turn past the end repeats the last place.
        places[turn] = locate::<N>(&plan, own_place(turn).min(len.saturating_sub(1)) as u32);
    }
    // Ask for all four turns' elements before using any.
    let mut values = [[0.0; N]; EACH];
    for turn in 0..EACH {
        for input in 0..N {
            if own_place(turn) < len {
                values[turn][input] = unsafe { *inputs[input].add(places[turn][input] as usize) };
            }
        }
    }
    for turn in 0..EACH {
        if own_place(turn) < len {
            unsafe { *output.add(own_place(turn)) = function(values[turn]) };
        }
    }
    // ANCHOR_END: general
}
// ANCHOR_END: map
