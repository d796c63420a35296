//! The angles by which a position turns its queries and keys.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::f32::consts::TAU;

/// How a model's rotary positions are set up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rotary {
    /// A head's last pair turns about so many times more slowly than its first.
    pub base: f32,
    /// What stretches that to a longer context.
    pub scaling: Scaling,
}

/// A way to slow the pairs down.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scaling {
    /// None is slowed.
    None,
    /// Every pair is so many times slower.
    Linear(f32),
    /// Llama 3's: only the slow pairs are slowed.
    Llama3 {
        /// By how much.
        factor: f32,
        /// The context that the model was first trained on.
        context: f32,
        /// A pair that turns fewer times than the first over that context is slowed in full, and one
        /// that turns more than the second not at all.
        turns: (f32, f32),
    },
}

/// `rope_parameters` in `config.json`, or the older `rope_scaling`.
#[derive(Deserialize, Default)]
pub(crate) struct Written {
    rope_type: Option<String>,
    r#type: Option<String>,
    rope_theta: Option<f32>,
    factor: Option<f32>,
    low_freq_factor: Option<f32>,
    high_freq_factor: Option<f32>,
    original_max_position_embeddings: Option<f32>,
    pub partial_rotary_factor: Option<f32>,
}

impl Written {
    pub fn rotary(&self, older_base: Option<f32>) -> Result<Rotary> {
        let positive = |value: Option<f32>, key: &str| {
            value
                .filter(|value| *value > 0.0)
                .with_context(|| format!("its rotary `{key}` must be a number above 0"))
        };
        let base = positive(self.rope_theta.or(older_base).or(Some(10_000.0)), "rope_theta")?;
        let scaling = match self
            .rope_type
            .as_deref()
            .or(self.r#type.as_deref())
            .unwrap_or("default")
        {
            "default" => Scaling::None,
            "linear" => Scaling::Linear(positive(self.factor, "factor")?),
            "llama3" => {
                let low = positive(self.low_freq_factor, "low_freq_factor")?;
                let high = positive(self.high_freq_factor, "high_freq_factor")?;
                ensure!(
                    low < high,
                    "its rotary `low_freq_factor` must be below its `high_freq_factor`"
                );
                let context = positive(
                    self.original_max_position_embeddings,
                    "original_max_position_embeddings",
                )?;
                Scaling::Llama3 {
                    factor: positive(self.factor, "factor")?,
                    context,
                    turns: (low, high),
                }
            }
            other => bail!(
                "its rotary scaling is {other:?}, and only \"linear\" and \"llama3\" are supported"
            ),
        };
        Ok(Rotary { base, scaling })
    }
}

impl Rotary {
    // ANCHOR: frequency
    /// The angle, in radians, through which that pair of a head of `size` turns from one position to the next.
    pub fn frequency(self, pair: usize, size: usize) -> f32 {
        let plain = 1.0 / self.base.powf((2 * pair) as f32 / size as f32);
        // ANCHOR_END: frequency
        match self.scaling {
            Scaling::None => plain,
            Scaling::Linear(factor) => plain / factor,
            Scaling::Llama3 { factor, context, turns: (low, high) } => {
                let kept = ((context * plain / TAU - low) / (high - low)).clamp(0.0, 1.0);
                kept * plain + (1.0 - kept) * plain / factor
            }
        }
    }

    // ANCHOR: angles
    /// A row for each of so many `positions`, with an angle for each pair of a head of `size`.
    pub fn angles(self, positions: usize, size: usize) -> Vec<f32> {
        let frequencies: Vec<f32> = (0..size / 2).map(|pair| self.frequency(pair, size)).collect();
        let row =
            |position: usize| frequencies.iter().map(move |frequency| position as f32 * frequency);
        (0..positions).flat_map(row).collect()
    }
    // ANCHOR_END: angles
}
