//! Chapter 2's benchmark again, with half the work left out.

use crate::ladder::TUNED;
use anyhow::{Result, ensure};
use course::experiment::{Experiment, Trial};
use course::recorded::Work;
use course::{grouped, relative_error};
use gpu::Buffer;
use ops::{Cublas, Shape, Summer};
use products::gram::{SEED, exact_gram_sum, random_matrix};

pub const SYMMETRY: Experiment = Experiment {
    name: "symmetry",
    sizes: (512, 10_000),
    bytes: |n| 8 * n * n,
    columns: &[("flops", |c| grouped(c.flops))],
    run: symmetry,
};

fn symmetry(trial: &mut Trial, n: usize) -> Result<()> {
    let (stream, shape) = (&trial.stream.clone(), Shape::new(n, n, n).with_b_transposed());
    let (r, exact) =
        (&ops::random_uniform(stream, SEED, n * n)?, exact_gram_sum(random_matrix(n)?.view()));
    let (mut product, mut summer) = (stream.alloc(n * n)?, Summer::new(stream)?);
    trial.describe(format!("sum(R·Rᵀ) at {0}×{0}", grouped(n as u64)));
    let mut enter = |name: &str, multiply: &dyn Fn(&mut Buffer<f32>) -> gpu::Result<()>| {
        stream.memset_zeros(&mut product)?;
        let run = |total: &mut Buffer<f64>| {
            Ok(multiply(&mut product).and_then(|()| summer.sum_into(&product, total))?)
        };
        trial.contender((name, Work::Unstated), &mut stream.alloc(1)?, run, |total| {
            let found = stream.clone_dtoh(total)?[0];
            ensure!(relative_error(exact, found) < 1e-6, "the sum is {found}, not {exact}");
            Ok(())
        })
    };
    // ANCHOR: both
    enter("every-tile", &|c| TUNED.matmul_into(stream, r, r, c, shape))?;
    enter("half-the-tiles", &|c| ops::symmetric_into(stream, r, c, (n, n)))?;
    // ANCHOR_END: both
    match Cublas::new(stream) {
        Ok(cublas) => enter("cuBLAS,-every-tile", &|c| cublas.matmul_into(r, r, c, shape)),
        Err(_) => Ok(()),
    }
}
