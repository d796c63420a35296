//! Chapter 4's kernels of two and three dimensions. A picture is stored row after row.

use cuda_std::{kernel, thread};

// ANCHOR: which_block
/// Writes, in each cell of a table, the number of the block that was given that cell.
///
/// # Safety
/// Launch along x and y. `cells` must have room for `width * height` numbers.
#[kernel]
pub unsafe fn which_block(cells: *mut u32, width: u32, height: u32) {
    let column = thread::block_idx_x() * thread::block_dim_x() + thread::thread_idx_x();
    let row = thread::block_idx_y() * thread::block_dim_y() + thread::thread_idx_y();
    if column < width && row < height {
        // Blocks are numbered row after row, and so are cells.
        let block = thread::block_idx_y() * thread::grid_dim_x() + thread::block_idx_x();
        let i = (row * width + column) as usize;
        unsafe { *cells.add(i) = block };
    }
}
// ANCHOR_END: which_block

// ANCHOR: fade
/// Makes a film in which a grey picture fades in from black, one frame for each z of the grid.
///
/// # Safety
/// Blocks must be one thread deep. `film` must have room for a picture for each z of the grid.
#[kernel]
pub unsafe fn fade_in(picture: &[u8], film: *mut u8, width: u32, height: u32) {
    let column = thread::index_3d().x;
    let row = thread::index_3d().y;
    let frame = thread::index_3d().z;
    if column < width && row < height {
        let pixel = (row * width + column) as usize;
        // Each frame is a step brighter, and the last is the picture itself.
        let frames = thread::grid_dim_z();
        let grey = u32::from(picture[pixel]) * (frame + 1) / frames;
        // Skip the frames before this one.
        let i = frame as usize * picture.len() + pixel;
        unsafe { *film.add(i) = grey as u8 };
    }
}
// ANCHOR_END: fade

// ANCHOR: blur
// ANCHOR: bell
/// The window reaches this many pixels each way from its middle.
const RADIUS: u32 = 2;
/// A bell curve in five steps. A neighbour's weight is that of its row times that of its column.
const BELL: [u32; 5] = [1, 4, 6, 4, 1];
/// What all 25 weights add up to.
const BELL_TOTAL: u32 = 256;
// ANCHOR_END: bell

// ANCHOR: neighbour
/// The row or column at place `step` of the window around `middle`, in a picture that has `len`
/// of them. Past an edge, it is the nearest that exists.
#[inline(always)]
fn neighbour(middle: u32, step: usize, len: u32) -> u32 {
    let wanted = (middle + step as u32).saturating_sub(RADIUS);
    wanted.min(len - 1)
}
// ANCHOR_END: neighbour

// ANCHOR: divide
/// `sum / divisor`, rounded to the nearest whole number. Nothing divided by nothing is 0.
#[inline(always)]
fn divide_rounding(sum: u32, divisor: u32) -> u8 {
    ((sum + divisor / 2) / divisor.max(1)) as u8
}
// ANCHOR_END: divide

// ANCHOR: blur_start
/// Replaces each pixel with a weighted mean of the 5×5 pixels around it.
///
/// # Safety
/// Launch along x and y. `input` and `output` must be different buffers of `width * height` pixels.
#[kernel]
pub unsafe fn blur(input: &[u32], output: *mut u32, width: u32, height: u32) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if column >= width || row >= height {
        return;
    }
    // ANCHOR_END: blur_start

    // ANCHOR: blur_sums
    // Add up the window, one colour at a time.
    let mut colour_sums = [0; 3];
    let mut weight_sum = 0;
    for down in 0..BELL.len() {
        let near_row = neighbour(row, down, height);
        for across in 0..BELL.len() {
            let near_column = neighbour(column, across, width);
            let near_pixel = input[(near_row * width + near_column) as usize];
            let [red, green, blue, alpha] = near_pixel.to_le_bytes();
            // A pixel that cannot be seen has no say in the colour.
            let weight = BELL[down] * BELL[across] * u32::from(alpha);
            let colours = [red, green, blue];
            for colour in 0..3 {
                colour_sums[colour] += weight * u32::from(colours[colour]);
            }
            weight_sum += weight;
        }
    }
    // ANCHOR_END: blur_sums

    // ANCHOR: blur_means
    // Turn the sums into means, and write this thread's own pixel.
    let red = divide_rounding(colour_sums[0], weight_sum);
    let green = divide_rounding(colour_sums[1], weight_sum);
    let blue = divide_rounding(colour_sums[2], weight_sum);
    let alpha = divide_rounding(weight_sum, BELL_TOTAL);
    let pixel = u32::from_le_bytes([red, green, blue, alpha]);
    let i = (row * width + column) as usize;
    unsafe { *output.add(i) = pixel };
    // ANCHOR_END: blur_means
}
// ANCHOR_END: blur
