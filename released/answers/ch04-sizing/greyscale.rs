//! Both directions need a guard. A spare thread to the right of the picture has an index that is
//! inside the buffer, at the start of the next row, so guarding the index alone would let two
//! threads write one pixel. The sum is worked out in `u32`, since it does not fit in a byte.

use cuda_std::{kernel, thread};

/// # Safety
/// `input` and `output` must each hold `width * height` pixels.
#[kernel]
pub unsafe fn greyscale(input: &[u32], output: *mut u32, width: u32, height: u32) {
    let (column, row) = thread::index_2d().into_tuple();
    if column < width && row < height {
        let i = (row * width + column) as usize;
        let [red, green, blue, alpha] = input[i].to_le_bytes();
        let sum = 77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue);
        let grey = (sum / 256) as u8;
        unsafe { *output.add(i) = u32::from_le_bytes([grey, grey, grey, alpha]) };
    }
}
