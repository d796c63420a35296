//! The tuned square filter: a thread makes up to 8×4 outputs in registers, and uses no shared memory.

#[path = "common/filter.rs"]
mod filter;
#[path = "common/quad.rs"]
mod quad;

use cuda_std::{GpuFloat, kernel, thread};
use filter::{BLOCK, MOST_COLUMNS, MOST_ROWS, Weights, thread_rows};
use kernel_support::{for_types, launch_bounds};
use quad::Quad;

/// A filter's side. The kernel is compiled once for each.
pub trait Side {
    /// It is odd.
    const SIDE: usize;
    /// The rows of outputs that one thread makes.
    const ROWS: usize = thread_rows(Self::SIDE);
}

/// 3×3.
pub struct Three;
/// 5×5.
pub struct Five;
/// 7×7.
pub struct Seven;

impl Side for Three {
    const SIDE: usize = 3;
}
impl Side for Five {
    const SIDE: usize = 5;
}
impl Side for Seven {
    const SIDE: usize = 7;
}

// ANCHOR: load_strip
/// A strip of a row starts this far before a thread's own pixels, so that it starts at a quad.
const MARGIN: usize = 4;
/// Room for a thread's own pixels, and a margin on each side.
const STRIP: usize = MARGIN + MOST_COLUMNS + MARGIN;

/// The strip around column `left`, loaded `WIDTH` numbers at a time. Past an edge it is zeros. The
/// compiler drops the loads whose numbers no tap uses.
///
/// # Safety
/// `image` must hold `height * width` numbers. If `WIDTH` is 4, each row must be whole aligned quads.
#[inline(always)]
unsafe fn load_strip<const WIDTH: usize>(
    image: *const f32,
    (row, left): (u32, u32),
    (height, width): (u32, u32),
) -> [f32; STRIP] {
    let own_pixels = image.wrapping_add(row as usize * width as usize + left as usize);
    let mut strip = [0.0; STRIP];
    for piece in 0..STRIP / WIDTH {
        let first = piece * WIDTH;
        let column = (left + first as u32).wrapping_sub(MARGIN as u32);
        let source = own_pixels.wrapping_add(first).wrapping_sub(MARGIN);
        let exists = row < height && column < width;
        if exists && WIDTH == 4 {
            let Quad(four) = unsafe { *source.cast::<Quad<f32>>() };
            strip[first..first + 4].copy_from_slice(&four);
        } else if exists {
            strip[first] = unsafe { *source };
        }
    }
    strip
}
// ANCHOR_END: load_strip

// ANCHOR: filter
/// The whole kernel. Each thread makes `S::ROWS` rows of `WIDTH` outputs.
///
/// # Safety
/// As for `narrow`, or if `WIDTH` is 4, as for `wide`.
#[inline(always)]
unsafe fn filter<S: Side, const WIDTH: usize>(
    image: *const f32,
    output: *mut f32,
    weights: &Weights,
    (height, width): (u32, u32),
) {
    // ANCHOR: place
    // Blocks are numbered row after row, and this thread's outputs start at `(top, left)`.
    let blocks_across = width.div_ceil(BLOCK.0 * WIDTH as u32);
    let x = thread::block_idx_x() % blocks_across * BLOCK.0 + thread::thread_idx_x();
    let y = thread::block_idx_x() / blocks_across * BLOCK.1 + thread::thread_idx_y();
    let left = x * WIDTH as u32;
    let top = y * S::ROWS as u32;
    let radius = S::SIDE / 2;
    // ANCHOR_END: place

    // ANCHOR: slide
    // Go down the input once. Each strip adds to every row of outputs whose window holds it.
    let mut sums = [[0.0; MOST_COLUMNS]; MOST_ROWS];
    for strip_row in 0..S::ROWS + 2 * radius {
        let row = (top + strip_row as u32).wrapping_sub(radius as u32);
        let strip = unsafe { load_strip::<WIDTH>(image, (row, left), (height, width)) };
        for down in 0..S::SIDE {
            let i = strip_row.wrapping_sub(down);
            if i < S::ROWS {
                add_taps::<S, WIDTH>(&mut sums[i], &strip, &weights.rows[down]);
            }
        }
    }
    // ANCHOR_END: slide

    for i in 0..S::ROWS {
        let row = top + i as u32;
        let target = output.wrapping_add(row as usize * width as usize + left as usize);
        let exists = row < height && left < width;
        if exists && WIDTH == 4 {
            unsafe { *target.cast::<Quad<f32>>() = Quad(sums[i]) };
        } else if exists {
            unsafe { *target = sums[i][0] };
        }
    }
}
// ANCHOR_END: filter

// ANCHOR: add_taps
/// Adds one row of the filter, times the pixels under it, to each of `WIDTH` neighbouring sums.
#[inline(always)]
fn add_taps<S: Side, const WIDTH: usize>(
    sums: &mut [f32; MOST_COLUMNS],
    strip: &[f32; STRIP],
    weights: &[f32],
) {
    let first = MARGIN - S::SIDE / 2;
    for across in 0..S::SIDE {
        for j in 0..WIDTH {
            sums[j] = GpuFloat::mul_add(weights[across], strip[first + j + across], sums[j]);
        }
    }
}
// ANCHOR_END: add_taps

/// For an image of any width. A thread makes one column, so that a warp's stores are still neighbours.
///
/// # Safety
/// Launch a block of `BLOCK` threads for as many pixels as it makes, all along x. Both buffers must hold
/// `height * width` numbers, and neither side may pass 2³⁰.
#[for_types(Three, Five, Seven)]
#[kernel]
#[launch_bounds(BLOCK.0 * BLOCK.1, 4)]
pub unsafe fn narrow<S: Side>(
    image: *const f32,
    output: *mut f32,
    weights: Weights,
    height: u32,
    width: u32,
) {
    unsafe { filter::<S, 1>(image, output, &weights, (height, width)) }
}

/// For an image whose rows are whole quads.
///
/// # Safety
/// As for `narrow`. `width` must be a multiple of 4, and the buffers start at multiples of 16 bytes.
#[for_types(Three, Five, Seven)]
#[kernel]
#[launch_bounds(BLOCK.0 * BLOCK.1, 4)]
pub unsafe fn wide<S: Side>(
    image: *const f32,
    output: *mut f32,
    weights: Weights,
    height: u32,
    width: u32,
) {
    unsafe { filter::<S, 4>(image, output, &weights, (height, width)) }
}
