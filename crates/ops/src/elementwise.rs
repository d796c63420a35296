//! Operations that treat each element by itself.

use crate::{covering, filling, is_aligned, same_length};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Result, Stream};

/// Makes `len` numbers in [0, 1) on the device. They are [`uniform`](crate::uniform)`(seed, 0)` and onwards.
pub fn random_uniform(stream: &Stream, seed: u64, len: usize) -> Result<Buffer<f32>> {
    let mut buffer = stream.alloc(len)?;
    fill_uniform(stream, seed, &mut buffer)?;
    Ok(buffer)
}

/// As [`random_uniform`], into a buffer that exists.
pub fn fill_uniform(
    stream: &Stream,
    seed: u64,
    buffer: &mut impl DeviceSliceMut<f32>,
) -> Result<()> {
    let len = buffer.as_view().len();
    // SAFETY: `len` is the buffer's own.
    unsafe { kernels::random::fill_uniform(stream, filling(stream, len, 256), seed, buffer, len) }
}

/// `sums[i] = a[i] + b[i]`.
pub fn add_into(
    stream: &Stream,
    a: &impl DeviceSlice<f32>,
    b: &impl DeviceSlice<f32>,
    sums: &mut impl DeviceSliceMut<f32>,
) -> Result<()> {
    let views = [a.as_view(), b.as_view(), sums.as_view()];
    let len = same_length("add", &views.map(|view| view.len()))?;
    // ANCHOR: launch
    const THREADS: u32 = 256;
    if is_aligned(&views) {
        let per_block = 4 * THREADS as usize;
        let config = covering(len, per_block, THREADS);
        // SAFETY: the lengths are equal, and all three start at a multiple of 16 bytes.
        unsafe { kernels::add::add_wide(stream, config, a, b, sums) }
    } else {
        let per_block = THREADS as usize;
        let config = covering(len, per_block, THREADS);
        // SAFETY: the lengths are equal.
        unsafe { kernels::add::add(stream, config, a, b, sums) }
    }
    // ANCHOR_END: launch
}
