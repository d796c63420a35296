//! The step that ends a classifier, whether it was trained here or read from a file.

use crate::{Array, ArrayView};
use anyhow::Result;
use kernels::activations;
use ops::each;

/// Turns scores into probabilities that add up to 1 along the last axis.
pub fn softmax(scores: &ArrayView) -> Result<Array> {
    let stream = scores.stream();
    let width = scores.shape().last().map_or(1, |width| *width.max(&1));
    Array::written(stream, scores.shape(), |probabilities| {
        let config = each(32 * (probabilities.len() / width));
        // SAFETY: there is a warp for each row.
        scores.with_contiguous(|scores| unsafe {
            Ok(activations::softmax(stream, config, scores, probabilities, width as u32)?)
        })
    })
}
