//! sum(R·Rᵀ), on the CPU and on a device. The chapter and the benchmarks both time it.

pub use products::gram::{SEED, exact_gram_sum, random_matrix};

use anyhow::Result;
use gpu::{Buffer, Stream};
use ndarray::parallel::prelude::*;
use ndarray::{Array2, ArrayView2, Axis, linalg::general_mat_mul};
use ops::{Cublas, Shape};

/// The side of R in the benchmark, in the cold start, and in the search for where a GPU wins.
pub const FULL_SIZE: usize = 10_000;
pub const COLD_SIZE: usize = 1000;
pub const CROSSOVER_SIZES: [usize; 7] = [4, 16, 32, 64, 128, 256, 1024];

// ANCHOR: cpu
/// sum(R·Rᵀ) on all cores: each takes a band of rows of the product, and adds it up in `f64`.
pub fn gram_sum_on_cpu(r: ArrayView2<f32>) -> f64 {
    let band = r.nrows().div_ceil(rayon::current_num_threads()).clamp(16, 256);
    let sum_of_band = |rows: ArrayView2<f32>| {
        let mut product = Array2::zeros((rows.nrows(), r.nrows()));
        general_mat_mul(1.0, &rows, &r.t(), 0.0, &mut product);
        product.fold(0.0, |sum, x| sum + f64::from(*x))
    };
    r.axis_chunks_iter(Axis(0), band).into_par_iter().map(sum_of_band).sum()
}
// ANCHOR_END: cpu

// ANCHOR: device
/// R, and room for R·Rᵀ, on one device.
pub struct Gram<'s> {
    stream: &'s Stream,
    shape: Shape,
    r: Buffer<f32>,
    product: Buffer<f32>,
}

impl<'s> Gram<'s> {
    pub fn new(stream: &'s Stream, n: usize) -> Result<Self> {
        let len = n.saturating_mul(n);
        let product = stream.alloc(len)?;
        let r = ops::random_uniform(stream, SEED, len)?;
        Ok(Self { stream, shape: Shape::new(n, n, n).with_b_transposed(), r, product })
    }

    pub fn queue_product(&mut self) -> Result<()> {
        Ok(ops::matmul_into(self.stream, &self.r, &self.r, &mut self.product, self.shape)?)
    }

    pub fn sum(&mut self) -> Result<f64> {
        self.queue_product()?;
        Ok(ops::sum(self.stream, &self.product)?)
    }
}
// ANCHOR_END: device

impl Gram<'_> {
    /// As [`sum`](Self::sum), with NVIDIA's product in place of ours.
    pub fn sum_with(&mut self, cublas: &Cublas) -> Result<f64> {
        cublas.matmul_into(&self.r, &self.r, &mut self.product, self.shape)?;
        Ok(ops::sum(self.stream, &self.product)?)
    }
}
