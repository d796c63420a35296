//! Both directions need a guard. A spare thread to the right of the picture has an index that is
//! inside the buffer, at the start of the next row, so guarding the index alone would let two
//! threads write one pixel. The sum is worked out in `u32`, since it does not fit in a byte.

use cuda_std::{kernel, thread};

// How much each colour counts. The eye is most sensitive to green.
const RED_WEIGHT: u32 = 77;
const GREEN_WEIGHT: u32 = 150;
const BLUE_WEIGHT: u32 = 29;
/// What the weights add up to: 256.
const TOTAL_WEIGHT: u32 = RED_WEIGHT + GREEN_WEIGHT + BLUE_WEIGHT;

/// Turns each pixel grey, and keeps its alpha.
///
/// # Safety
/// Launch with x along a row. `input` and `output` must each hold `width * height` pixels.
#[kernel]
pub unsafe fn greyscale(input: &[u32], output: *mut u32, width: u32, height: u32) {
    let column = thread::index_2d().x;
    let row = thread::index_2d().y;
    if column < width && row < height {
        let i = (row * width + column) as usize;
        let [red, green, blue, alpha] = input[i].to_le_bytes();

        let from_red = RED_WEIGHT * u32::from(red);
        let from_green = GREEN_WEIGHT * u32::from(green);
        let from_blue = BLUE_WEIGHT * u32::from(blue);
        let grey = ((from_red + from_green + from_blue) / TOTAL_WEIGHT) as u8;

        unsafe { *output.add(i) = u32::from_le_bytes([grey, grey, grey, alpha]) };
    }
}
