//! A square filter over one channel.

use crate::check_len;
use anyhow::{Result, bail, ensure};
use gpu::{Buffer, LaunchConfig, Stream};
use kernels::filter::{BLOCK, MOST_COLUMNS, MOST_SIDE, Weights, thread_rows};
use kernels::filter_tuned as tuned;

const LONGEST: usize = 1 << 30;

/// Filters an image with 9, 25 or 49 `weights`, row after row. Past an edge, the image counts as zero.
pub fn filter_into(
    stream: &Stream,
    image: &Buffer<f32>,
    output: &mut Buffer<f32>,
    (height, width): (usize, usize),
    weights: &[f32],
) -> Result<()> {
    ensure!(height.max(width) <= LONGEST, "an image's side is at most {LONGEST}");
    check_len("the image", image, &[height, width])?;
    check_len("the output", output, &[height, width])?;
    // ANCHOR: launch
    let is_wide = width.is_multiple_of(MOST_COLUMNS);
    let launch = match (weights.len(), is_wide) {
        (9, false) => tuned::narrow_three,
        (9, true) => tuned::wide_three,
        (25, false) => tuned::narrow_five,
        (25, true) => tuned::wide_five,
        (49, false) => tuned::narrow_seven,
        (49, true) => tuned::wide_seven,
        (len, _) => {
            bail!("a filter has 9, 25 or 49 weights, and not {len}; `convolve_into` takes any")
        }
    };
    let side = weights.len().isqrt();
    let mut rows = [[0.0; MOST_SIDE]; MOST_SIDE];
    for down in 0..side {
        rows[down][..side].copy_from_slice(&weights[down * side..][..side]);
    }
    let thread_columns = if is_wide { MOST_COLUMNS } else { 1 };
    let blocks_across = width.div_ceil(BLOCK.0 as usize * thread_columns);
    let blocks_down = height.div_ceil(BLOCK.1 as usize * thread_rows(side));
    let blocks = u32::try_from(blocks_across * blocks_down)?;
    if blocks > 0 {
        let config = LaunchConfig::new(blocks, BLOCK);
        // SAFETY: there is a block for each piece of the image, and whole buffers are aligned.
        unsafe {
            launch(stream, config, image, output, Weights { rows }, height as u32, width as u32)?
        };
    }
    // ANCHOR_END: launch
    Ok(())
}
