//! The online softmax: a greatest value and a total that are right at every point along a row.

#![allow(dead_code)]

use cuda_std::intrinsics;

// ANCHOR: exp
/// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    unsafe { intrinsics::fast_expf(x) }
}
// ANCHOR_END: exp

// ANCHOR: running
/// All that a softmax needs to know of the scores so far.
#[derive(Clone, Copy)]
pub struct Running {
    /// The greatest of them.
    pub greatest: f32,
    /// The sum of exp(score − `greatest`).
    pub total: f32,
}

impl Running {
    /// Before any score. It is not −∞, because a masked score is, and −∞ − −∞ is NaN.
    pub const START: Self = Self { greatest: f32::MIN, total: 0.0 };

    /// Makes `greatest` at least `score`. Returns the *correction*: what any sum that was made with
    /// the old greatest must be multiplied by.
    #[inline(always)]
    pub fn raise_to(&mut self, score: f32) -> f32 {
        let greatest = self.greatest.max(score);
        let correction = exp(self.greatest - greatest);
        self.greatest = greatest;
        self.total *= correction;
        correction
    }

    /// Adds a score that is no more than `greatest`, and returns its weight.
    #[inline(always)]
    pub fn add(&mut self, score: f32) -> f32 {
        let weight = exp(score - self.greatest);
        self.total += weight;
        weight
    }
}
// ANCHOR_END: running

// ANCHOR: share
/// What turns weights with that `total` into probabilities. A row that is all masked gets zeros.
#[inline(always)]
pub fn one_over(total: f32) -> f32 {
    if total == 0.0 { 0.0 } else { 1.0 / total }
}
// ANCHOR_END: share
