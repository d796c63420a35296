//! Storing weights as small whole numbers, with a scale for each run of 32.

use gpu::bf16;
use kernels::decoding::WEIGHTS_A_SCALE;
use rayon::prelude::*;
use std::fmt;

/// How many bits each weight of a layer takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bits {
    /// `bf16`.
    Sixteen = 16,
    /// Whole numbers from −128 to 127.
    Eight = 8,
    /// Whole numbers from −8 to 7.
    Four = 4,
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (*self as u32).fmt(f)
    }
}

impl Bits {
    /// From most to fewest.
    pub const ALL: [Self; 3] = [Self::Sixteen, Self::Eight, Self::Four];

    /// The bytes that so many weights take, with their scales.
    pub fn bytes(self, weights: u64) -> u64 {
        let scales = if self == Self::Sixteen { 0 } else { weights / WEIGHTS_A_SCALE as u64 };
        weights * self as u64 / 8 + 2 * scales
    }

    /// The stored number that stands for 0.
    fn middle(self) -> f32 {
        (1 << (self as u32 - 1)) as f32
    }
}

/// Weights of 8 or 4 bits.
pub struct Quantised {
    /// The whole numbers, each plus half its range, with the first in a word's lowest bits.
    pub words: Vec<u32>,
    /// What each run's whole numbers are multiplied by.
    pub scales: Vec<bf16>,
    bits: Bits,
}

// ANCHOR: quantise
/// The scale at which a run's largest weight is the most negative whole number, where there is most room.
fn scale_of(run: &[bf16], bits: Bits) -> bf16 {
    let larger = |a: f32, b: f32| if b.abs() > a.abs() { b } else { a };
    let largest = run.iter().map(|weight| weight.to_f32()).fold(0.0, larger);
    let scale = bf16::from_f32(-largest / bits.middle());
    match bits {
        // With its last three bits rounded away, any 4-bit number times it is exactly a `bf16`.
        Bits::Four => bf16::from_bits((scale.to_bits() + 4) & !7),
        _ => scale,
    }
}

/// The whole number that comes nearest to `weight` at that scale, plus half its range.
fn nearest(weight: bf16, scale: f32, bits: Bits) -> u32 {
    let steps = if scale == 0.0 { 0.0 } else { weight.to_f32() / scale };
    let stored = (steps + bits.middle()).clamp(0.0, 2.0 * bits.middle() - 1.0);
    (stored + 0.5) as u32
}
// ANCHOR_END: quantise

impl Quantised {
    /// Rounds whole runs of `weights` to 8 or 4 bits.
    pub fn new(weights: &[bf16], bits: Bits) -> Self {
        let in_a_word = 32 / bits as usize;
        let scales: Vec<bf16> =
            weights.par_chunks(WEIGHTS_A_SCALE).map(|run| scale_of(run, bits)).collect();
        let pack = |(word, own): (usize, &[bf16])| {
            let scale = scales[word * in_a_word / WEIGHTS_A_SCALE].to_f32();
            own.iter()
                .rev()
                .fold(0, |word, weight| word << bits as u32 | nearest(*weight, scale, bits))
        };
        let words = weights.par_chunks(in_a_word).enumerate().map(pack).collect();
        Self { words, scales, bits }
    }

    /// The whole number that stands for weight `i`.
    pub fn whole_number(&self, i: usize) -> f32 {
        let bits = self.bits as usize;
        let stored = self.words[i * bits / 32] >> (i * bits % 32) & ((1 << bits) - 1);
        stored as f32 - self.bits.middle()
    }

    /// What is left of weight `i`.
    pub fn weight(&self, i: usize) -> f32 {
        self.whole_number(i) * self.scales[i / WEIGHTS_A_SCALE].to_f32()
    }
}
