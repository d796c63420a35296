//! What the library's operations cost. Each allocates its result, as CuPy's do.

use anyhow::{Result, ensure};
use arrays::Array;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec, relative_error};
use ops::uniform;

/// A chain of three operations, as three kernels and as one.
pub const FUSION: Experiment = Experiment {
    name: "fusion",
    sizes: (100_000, 1 << 28),
    bytes: |len| 16 * len,
    columns: &[columns::TRAFFIC, ("flops", |c| grouped(c.flops))],
    run: fusion,
};
/// Six operations, each by itself.
pub const SINGLE: Experiment = Experiment { name: "single", columns: &[], run: single, ..FUSION };
/// Everything that the chapter times.
pub const ALL: [Experiment; 2] = [FUSION, SINGLE];

/// Enters something that makes an array, whose element `i` should be `expected(i)`.
fn enter(
    trial: &mut Trial,
    contender: (&str, Work),
    expected: impl Fn(u64) -> f32,
    make: impl Fn() -> Result<Array>,
) -> Result<()> {
    let run = |result: &mut Option<Array>| {
        *result = None;
        make().map(|array| *result = Some(array))
    };
    trial.contender(contender, &mut None, run, |result| {
        let found = result.as_ref().map(Array::to_vec).transpose()?.unwrap_or_default();
        ensure!(
            (0..).zip(&found).all(|(i, x)| *x == expected(i)) && !found.is_empty(),
            "it differs"
        );
        Ok(())
    })
}

fn fusion(trial: &mut Trial, len: usize) -> Result<()> {
    let x = &Array::random(trial.stream.device(), &[len], 1)?;
    let work = Work::Bytes(8 * len);
    let expected = |i| 2.0 * (5.0 * uniform(1, i)).powi(2);
    trial.describe(format!("{} numbers", grouped(len as u64)));
    enter(trial, ("three-kernels", work), expected, || {
        // ANCHOR: three
        let scaled = (x * 5.0)?;
        let squared = (&scaled * &scaled)?;
        &squared + &squared
        // ANCHOR_END: three
    })?;
    enter(trial, ("fused", work), expected, || {
        // ANCHOR: fused
        // SAFETY: the kernel only calls `map`.
        unsafe { x.map(kernels::arrays::chain, 0.0) }
        // ANCHOR_END: fused
    })?;
    trial.copy(&ops::random_uniform(&trial.stream, 1, len)?)
}

fn single(trial: &mut Trial, size: usize) -> Result<()> {
    let device = &trial.stream.device().clone();
    let n = size.isqrt();
    let x = &Array::random(device, &[n, n], 1)?;
    let y = &Array::random(device, &[n, n], 2)?;
    let bytes = |arrays: usize| Work::Bytes(arrays * 4 * n * n);
    trial.describe(format!("arrays of {0}×{0}", grouped(n as u64)));
    enter(trial, ("times-a-number", bytes(2)), |i| uniform(1, i) * 5.0, || x * 5.0)?;
    enter(trial, ("plus-an-array", bytes(3)), |i| uniform(1, i) + uniform(2, i), || x + y)?;
    let row = y.slice_axis(0, 0..1, 1)?;
    let side = n as u64;
    enter(trial, ("plus-a-row", bytes(2)), |i| uniform(1, i) + uniform(2, i % side), || x + &row)?;

    // Multiples of 2⁻²⁴ add up exactly in `f64`.
    let mut rows = host_vec(n, |_| 0.0)?;
    let mut columns = host_vec(n, |_| 0.0)?;
    for (i, row) in rows.iter_mut().enumerate() {
        for (j, column) in columns.iter_mut().enumerate() {
            let number = f64::from(uniform(1, (i * n + j) as u64));
            *row += number;
            *column += number;
        }
    }
    enter(trial, ("column-sums", bytes(1)), |i| columns[i as usize] as f32, || x.sum_axis(0))?;
    enter(trial, ("row-sums", bytes(1)), |i| rows[i as usize] as f32, || x.sum_axis(1))?;
    trial.contender(
        ("sum", bytes(1)),
        &mut 0.0,
        |total| x.sum().map(|sum| *total = sum),
        |total| {
            ensure!(relative_error(rows.iter().sum(), *total) < 1e-12, "it is {total}");
            Ok(())
        },
    )
}
