//! Putting every feature on one scale.

use crate::{Dataset, spread};
use anyhow::Result;
use arrays::Array;

// ANCHOR: scaler
/// Gives each feature a mean of 0 and a standard deviation of 1. A constant one is only shifted.
pub struct Scaler {
    /// Taken from each feature.
    pub mean: Array,
    /// What each is then multiplied by.
    pub scale: Array,
}

impl Scaler {
    /// Fit it to the training set alone: the test set must stay unseen.
    pub fn fit(features: &Array) -> Result<Self> {
        let mean = features.mean_axis(0)?;
        let gaps = (features - &mean)?;
        let variance = (&gaps * &gaps)?.mean_axis(0)?;
        // SAFETY: the kernel only calls `map`.
        let mut scale = unsafe { variance.zip(&mean, kernels::activations::inverse_spread)? };
        // The rare feature that is too much for `f32` is measured again, on the host.
        spread::correct(&mut scale, gaps, &mean, &variance)?;
        Ok(Self { mean, scale })
    }

    /// A scaled copy.
    pub fn transform(&self, data: &Dataset) -> Result<Dataset> {
        let mut features = (&data.features - &self.mean)?;
        features.mul_in_place(&self.scale)?;
        Ok(Dataset { features, labels: data.labels.clone(), classes: data.classes.clone() })
    }
}
// ANCHOR_END: scaler
