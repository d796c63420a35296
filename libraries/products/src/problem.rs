//! Two random matrices, and a way to check their product that is far quicker than working it out.

use anyhow::{Result, ensure};
use course::experiment::Trial;
use course::host_vec;
use course::recorded::Work;
use gpu::Buffer;
use ops::{Cublas, CublasInput, Shape};

/// A product to work out, with what it takes to check the answer.
pub struct Problem {
    /// The sides of both matrices.
    pub shape: Shape,
    /// The first, row after row.
    pub a: Vec<f32>,
    /// The second, as `shape` says that it is stored.
    pub b: Vec<f32>,
    /// Random signs x, and A·(B·x).
    signs: Vec<f64>,
    expected: Vec<f64>,
}

/// A matrix whose rows are as long as `vector`, times that vector.
fn times(matrix: &[f32], rows: usize, vector: &[f64]) -> Vec<f64> {
    let row = |row: usize| {
        matrix[row * vector.len()..].iter().zip(vector).map(|(a, x)| f64::from(*a) * x).sum()
    };
    (0..rows).map(row).collect()
}

fn random(seed: u64, len: usize, round: impl Fn(f32) -> f32) -> Result<Vec<f32>> {
    host_vec(len, |i| round(2.0 * ops::uniform(seed, i as u64) - 1.0))
}

impl Problem {
    /// Numbers from −1 to 1, each passed through `round`.
    pub fn new(shape: Shape, round: impl Fn(f32) -> f32) -> Result<Self> {
        let a = random(1, shape.m * shape.k, &round)?;
        Self::of(shape, a, random(2, shape.k * shape.n, &round)?)
    }

    /// R·Rᵀ, where R is `n`×`k`.
    pub fn gram(n: usize, k: usize) -> Result<Self> {
        let r = random(1, n * k, |x| x)?;
        Self::of(Shape::new(n, k, n).with_b_transposed(), r.clone(), r)
    }

    fn of(shape: Shape, a: Vec<f32>, b: Vec<f32>) -> Result<Self> {
        let Shape { m, k, n, b_transposed } = shape;
        let signs = host_vec(n, |i| if ops::uniform(3, i as u64) < 0.5 { -1.0 } else { 1.0 })?;
        let mut b_x = vec![0.0; k];
        if b_transposed {
            for (column, sign) in b.chunks(k.max(1)).zip(&signs) {
                b_x.iter_mut().zip(column).for_each(|(sum, b)| *sum += f64::from(*b) * sign);
            }
        } else {
            b_x = times(&b, k, &signs);
        }
        Ok(Self { shape, expected: times(&a, m, &b_x), a, b, signs })
    }

    // ANCHOR: check
    /// Freivalds' check: if C is A·B, then C·x is A·(B·x), which takes n² steps and not n³. Every
    /// element of C counts towards it, and a wrong one stands far out from the rounding.
    pub fn check(&self, c: &[f32]) -> Result<()> {
        let Shape { m, k, n, .. } = self.shape;
        let rounding = 1e-6 * k as f64 * (n as f64).sqrt();
        for (row, (found, expected)) in
            times(c, m, &self.signs).iter().zip(&self.expected).enumerate()
        {
            ensure!((found - expected).abs() <= rounding, "row {row} of the product is wrong");
        }
        Ok(())
    }
    // ANCHOR_END: check

    /// Enters a way of working out the product.
    pub fn enter(
        &self,
        trial: &mut Trial,
        name: &str,
        mut run: impl FnMut(&mut Buffer<f32>) -> gpu::Result<()>,
    ) -> Result<()> {
        let (stream, work) = (trial.stream.clone(), Work::Flops(self.shape.flops()));
        let mut c = stream.alloc_zeros(self.shape.m * self.shape.n)?;
        trial.contender(
            (name, work),
            &mut c,
            |c| Ok(run(c)?),
            |c| self.check(&stream.clone_dtoh(c)?),
        )
    }

    /// Enters cuBLAS, where there is a GPU. If it cannot be had, this says why.
    pub fn enter_cublas<T: CublasInput>(
        &self,
        trial: &mut Trial,
        name: &str,
        (a, b): (&Buffer<T>, &Buffer<T>),
    ) -> Result<()> {
        match Cublas::new(&trial.stream) {
            Ok(cublas) => self.enter(trial, name, |c| cublas.matmul_into(a, b, c, self.shape))?,
            Err(reason) if trial.is_timed() => println!("There is no yardstick: {reason}."),
            Err(_) => {}
        }
        Ok(())
    }
}
