//! Products that are not round, square and large; and cuBLAS's idea of a matrix.

use crate::ladder::Rung;
use anyhow::{Context, Result};
use course::experiment::{Experiment, Trial};
use course::{Table, check_against_cpu, grouped, section};
use gpu::Stream;
use ops::{Cublas, Shape};
use products::Problem;

pub const SIZES: Experiment = Experiment {
    name: "sizes",
    sizes: (129, 10_000),
    bytes: |n| 12 * n * n,
    columns: &[],
    run: sizes,
};

// ANCHOR: cpu
fn product_on_cpu(a: &[f32], b: &[f32], shape: Shape) -> Vec<f32> {
    let Shape { m, k, n, .. } = shape;
    let mut c = vec![0.0; m * n];
    for row in 0..m {
        for column in 0..n {
            for depth in 0..k {
                c[row * n + column] += a[row * k + depth] * b[depth * n + column];
            }
        }
    }
    c
}
// ANCHOR_END: cpu

pub fn awkward(stream: &Stream) -> Result<()> {
    section("Awkward shapes");
    let mut table = Table::new(&["m", "k", "n", "rungs that match the CPU in every element"]);
    for (m, k, n) in [(1, 1, 1), (31, 33, 7), (3, 4, 260), (131, 20, 132), (5, 0, 4), (0, 4, 4)] {
        // Small whole numbers, so that there is no rounding to allow for.
        let Problem { shape, a, b, .. } = Problem::new(Shape::new(m, k, n), |x| (9.0 * x).round())?;
        let (expected, a, b) =
            (product_on_cpu(&a, &b, shape), stream.clone_htod(&a)?, stream.clone_htod(&b)?);
        let rungs: Vec<_> = Rung::ALL.into_iter().filter(|rung| rung.suits(shape)).collect();
        for rung in &rungs {
            let mut c = stream.clone_htod(&vec![f32::NAN; m * n])?;
            rung.multiply(stream, (&a, &b, &mut c), shape)?;
            let mismatch = course::first_mismatch(&expected, &stream.clone_dtoh(&c)?, 0.0);
            mismatch
                .map_or(Ok(()), |found| Err(anyhow::anyhow!("{found}")))
                .with_context(|| format!("{rung:?}, {shape:?}"))?;
        }
        let which = if rungs.len() == Rung::ALL.len() {
            "all seven"
        } else {
            "all but `wide`, which does not apply"
        };
        table.row(&[&m, &k, &n, &which]);
    }
    println!("{table}");
    Ok(())
}

fn sizes(trial: &mut Trial, largest: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    trial.describe("square f32 matrices of each side".into());
    let smaller = [1000, 1024, 4096, 4097, 8192].into_iter().filter(|n| *n < largest);
    for n in smaller.chain([largest]) {
        let (problem, name) = (Problem::new(Shape::new(n, n, n), |x| x)?, grouped(n as u64));
        let (a, b) = (&stream.clone_htod(&problem.a)?, &stream.clone_htod(&problem.b)?);
        problem.enter(trial, &name, |c| ops::matmul_into(stream, a, b, c, problem.shape))?;
        problem.enter_cublas(trial, &format!("cuBLAS-{name}"), (a, b))?;
    }
    Ok(())
}

pub fn column_order(stream: &Stream) -> Result<()> {
    section("Column order");
    let (numbers, shape) = ([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], Shape::new(2, 3, 2));
    let down_columns = |rows: usize| -> Vec<Vec<f32>> {
        (0..rows).map(|row| numbers.iter().copied().skip(row).step_by(rows).collect()).collect()
    };
    println!("in memory:           {numbers:?}");
    println!("to us, as 2×3:       {:?}", numbers.chunks(3).collect::<Vec<_>>());
    println!("to cuBLAS, as 2×3:   {:?}", down_columns(2));
    println!("to cuBLAS, as 3×2:   {:?}", down_columns(3));
    let cublas = match Cublas::new(stream) {
        Ok(cublas) => cublas,
        Err(reason) => {
            println!("The product is skipped: {reason}.");
            return Ok(());
        }
    };
    let (both, mut c) = (stream.clone_htod(&numbers)?, stream.alloc(4)?);
    cublas.matmul_into(&both, &both, &mut c, shape)?;
    let c = stream.clone_dtoh(&c)?;
    println!("as 2×3 times as 3×2: {c:?}");
    check_against_cpu(&product_on_cpu(&numbers, &numbers, shape), &c)
}
