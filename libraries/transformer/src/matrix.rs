//! A matrix of weights on a device.

use crate::Bits;
use crate::quantise::Quantised;
use gpu::{Buffer, DeviceSlice, Result, Stream, View, bf16, bytemuck};

/// It has a row for each of its outputs.
pub(crate) struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub bits: Bits,
    /// The weights, packed with the first in a word's lowest bits.
    pub words: Buffer<u32>,
    /// There are none at 16 bits.
    pub scales: Buffer<bf16>,
}

impl Matrix {
    pub fn new(stream: &Stream, weights: &[bf16], columns: usize, bits: Bits) -> Result<Self> {
        let (words, scales) = if bits == Bits::Sixteen {
            (stream.clone_htod(&bytemuck::pod_collect_to_vec(weights))?, stream.alloc(0)?)
        } else {
            let quantised = Quantised::new(weights, bits);
            (stream.clone_htod(&quantised.words)?, stream.clone_htod(&quantised.scales)?)
        };
        Ok(Self { rows: weights.len() / columns, columns, bits, words, scales })
    }

    /// How many weights it has.
    pub fn len(&self) -> usize {
        self.rows * self.columns
    }

    /// Its weights, if they are of 16 bits.
    pub fn as_bf16(&self) -> Result<View<'_, bf16>> {
        self.words.as_view().reinterpret()
    }
}
