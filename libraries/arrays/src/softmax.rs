//! The step that ends a classifier, whether it was trained here or read from a file.

use crate::{Array, ArrayView};
use anyhow::Result;
use kernels::activations;
use ops::each;

/// Turns scores into chances that add up to 1 along the last axis.
pub fn softmax(scores: &ArrayView) -> Result<Array> {
    let (stream, width) =
        (scores.stream(), scores.shape().last().map_or(1, |width| *width.max(&1)));
    Array::written(stream, scores.shape(), |chances| {
        let config = each(32 * (chances.len() / width));
        // SAFETY: there is a warp for each row.
        scores.with_dense(|scores| unsafe {
            Ok(activations::softmax(stream, config, scores, chances, width as u32)?)
        })
    })
}
