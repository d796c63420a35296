//! Measuring again, in `f64`, a feature whose variance an `f32` cannot be trusted with.

use anyhow::{Result, ensure};
use arrays::Array;

/// Below this, the squares that make up a variance may have underflowed.
const LEAST_VARIANCE: f32 = 1e-30;
/// Below this share of the mean, a deviation may be much changed by the mean's own rounding.
const LEAST_SHARE: f32 = 1e-5;

/// Corrects `scale` for each feature whose values are tiny, huge, or close for their size.
///
/// Only such a feature's `gaps` come to the host. A constant one looks like a tiny one until then.
pub(crate) fn correct(
    scale: &mut Array,
    gaps: Array,
    mean: &Array,
    variance: &Array,
) -> Result<()> {
    let means = mean.to_vec()?;
    let variances = variance.to_vec()?;
    let rows = gaps.shape()[0];
    let gaps = gaps.reshape(&[rows, means.len()])?;
    let mut scales = scale.to_vec()?;
    for feature in 0..means.len() {
        if is_doubtful(means[feature], variances[feature]) {
            let own_gaps = gaps.slice_axis(1, feature..feature + 1, 1)?.to_vec()?;
            scales[feature] = scale_of(feature, &own_gaps)?;
        }
    }
    let stream = scale.stream().clone();
    Ok(stream.memcpy_htod(&scales, &mut scale.buffer_mut()?)?)
}

fn is_doubtful(mean: f32, variance: f32) -> bool {
    let is_in_range = (LEAST_VARIANCE..=f32::MAX).contains(&variance);
    let is_close = variance.sqrt() <= LEAST_SHARE * mean.abs();
    // A feature that holds a NaN or an infinity has no spread to measure.
    mean.is_finite() && (is_close || !is_in_range)
}

fn scale_of(feature: usize, gaps: &[f32]) -> Result<f32> {
    ensure!(
        gaps.iter().all(|gap| gap.is_finite()),
        "feature {feature} lies further from its mean than an f32 can hold; divide it first"
    );
    if gaps.iter().all(|gap| *gap == gaps[0]) {
        return Ok(1.0);
    }
    let count = gaps.len() as f64;
    // This is not quite 0, since the mean was rounded.
    let centre = gaps.iter().map(|gap| f64::from(*gap)).sum::<f64>() / count;
    let squares: f64 = gaps.iter().map(|gap| (f64::from(*gap) - centre).powi(2)).sum();
    let deviation = (squares / count).sqrt();
    let scale = (1.0 / deviation) as f32;
    ensure!(
        scale.is_finite(),
        "feature {feature} has a spread of {deviation:.1e}, and an f32 cannot hold 1 over that; \
         multiply it first"
    );
    Ok(scale)
}
