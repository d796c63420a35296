//! The step that ends a classifier, whether it was trained here or read from a file.

use crate::{Array, ArrayView};
use anyhow::Result;
use kernels::softmax;

/// Turns scores into probabilities that add up to 1 along the last axis.
pub fn softmax(scores: &ArrayView) -> Result<Array> {
    let stream = scores.stream();
    let width = scores.shape().last().map_or(1, |width| *width.max(&1));
    let rows = scores.len() / width;
    // Enough threads share a row to hold it in registers, if a block has them.
    let is_light = width <= 128 || (width <= 4096 && rows < 128);
    let group = width.div_ceil(if is_light { 4 } else { 16 }).next_power_of_two().min(1024);
    let threads = group.max(128);
    let config = ops::covering(rows, threads / group, threads as u32);
    let fits = width <= 16 * group;
    let [rows, width, group] = [rows, width, group].map(|count| count as u32);
    Array::written(stream, scores.shape(), |probabilities| {
        // SAFETY: there is a group for each row, in blocks of whole warps.
        scores.with_contiguous(|scores| unsafe {
            let launch = match (is_light, fits) {
                (true, _) => softmax::four_each,
                (false, true) => softmax::sixteen_each,
                (false, false) => softmax::any_length,
            };
            Ok(launch(stream, config, scores, probabilities, rows, width, group)?)
        })
    })
}
