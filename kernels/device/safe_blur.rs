//! Chapter 4's blur, as a safe kernel.

#![forbid(unsafe_code)]

// ANCHOR: imports
use cuda_std::kernel;
use kernel_support::safe::{Matrix, PerCell};
// ANCHOR_END: imports

// ANCHOR: helpers
/// The window reaches this many pixels each way from its middle.
const RADIUS: u32 = 2;
/// A bell curve in five steps. A neighbour's weight is that of its row times that of its column.
const BELL: [u32; 5] = [1, 4, 6, 4, 1];
/// What all 25 weights add up to.
const BELL_TOTAL: u32 = 256;

/// The row or column at place `step` of the window around `middle`, in a picture that has `len`
/// of them. Past an edge, it is the nearest that exists.
#[inline(always)]
fn neighbour(middle: usize, step: usize, len: usize) -> usize {
    // A matrix's sides fit in 32 bits, in which a GPU is quicker.
    let wanted = (middle as u32 + step as u32).saturating_sub(RADIUS);
    wanted.min(len as u32 - 1) as usize
}

/// `sum / divisor`, rounded to the nearest whole number. Nothing divided by nothing is 0.
#[inline(always)]
fn divide_rounding(sum: u32, divisor: u32) -> u8 {
    ((sum + divisor / 2) / divisor.max(1)) as u8
}
// ANCHOR_END: helpers

// ANCHOR: blur
/// Replaces each pixel with a weighted mean of the 5×5 pixels around it.
#[kernel(requires(input.rows() == output.rows(), input.columns() == output.columns()))]
pub fn blur(input: Matrix<u32>, output: PerCell<u32>) {
    let Some(slot) = output.slot() else { return };

    // Add up the window, one colour at a time.
    let mut colour_sums = [0; 3];
    let mut weight_sum = 0;
    for down in 0..BELL.len() {
        let near_row = neighbour(slot.row(), down, input.rows());
        for across in 0..BELL.len() {
            let near_column = neighbour(slot.column(), across, input.columns());
            let [red, green, blue, alpha] = input[near_row][near_column].to_le_bytes();
            // A pixel that cannot be seen has no say in the colour.
            let weight = BELL[down] * BELL[across] * u32::from(alpha);
            let colours = [red, green, blue];
            for colour in 0..3 {
                colour_sums[colour] += weight * u32::from(colours[colour]);
            }
            weight_sum += weight;
        }
    }

    // Turn the sums into means, and write this thread's own pixel.
    let red = divide_rounding(colour_sums[0], weight_sum);
    let green = divide_rounding(colour_sums[1], weight_sum);
    let blue = divide_rounding(colour_sums[2], weight_sum);
    let alpha = divide_rounding(weight_sum, BELL_TOTAL);
    slot.set(u32::from_le_bytes([red, green, blue, alpha]));
}
// ANCHOR_END: blur
