//! Softmax and the norms, against a copy.

use crate::{random, some_of};
use anyhow::{Result, bail};
use attention::reference::{self, mismatch, widened};
use attention::{Norm, a_block_a_row};
use course::experiment::{Experiment, Trial, columns};
use course::grouped;
use course::recorded::Work;
use gpu::{Buffer, View, ViewMut};
use kernels::softmax_passes;

/// From a small model's width up to a vocabulary.
const WIDTHS: [usize; 4] = [768, 4096, 16_384, 49_152];
const EPSILON: f32 = 1e-5;

/// Its size is the numbers in all the rows.
pub const PASSES: Experiment = Experiment {
    name: "passes",
    sizes: (49_152, 4096 * 49_152),
    bytes: |len| 12 * (len + 49_152),
    columns: &[columns::TRAFFIC, columns::LOADS],
    run: passes,
};

/// The softmax at each of the widths.
pub const SOFTMAX: Experiment = Experiment {
    name: "softmax",
    columns: &[],
    run: |trial, len| every_width(trial, len, None),
    ..PASSES
};
/// Layer norm at each of them.
pub const LAYER_NORM: Experiment = Experiment {
    name: "layer-norm",
    run: |trial, len| every_width(trial, len, Some(Norm::Layer)),
    ..SOFTMAX
};
/// RMS norm at each of them.
pub const RMS_NORM: Experiment = Experiment {
    name: "rms-norm",
    run: |trial, len| every_width(trial, len, Some(Norm::Rms)),
    ..SOFTMAX
};

/// Some numbers, on the host and on the device.
struct Matrix {
    numbers: Vec<f32>,
    input: Buffer<f32>,
}

impl Matrix {
    fn new(trial: &Trial, len: usize) -> Result<Self> {
        let numbers = random(1, len)?;
        Ok(Self { input: trial.stream.clone_htod(&numbers)?, numbers })
    }

    /// Enters `run` on as many rows of `width` as there are, and checks some against `on_the_cpu`.
    fn enter(
        &self,
        trial: &mut Trial,
        (name, width): (&str, usize),
        on_the_cpu: impl Fn(&[f64]) -> Vec<f64>,
        run: impl Fn(&View<f32>, &mut ViewMut<f32>) -> gpu::Result<()>,
    ) -> Result<()> {
        let stream = &trial.stream.clone();
        let rows = self.numbers.len() / width;
        let all = 0..rows * width;
        trial.contender(
            (name, Work::Bytes(8 * all.len())),
            &mut stream.alloc_zeros(all.len())?,
            |output| Ok(run(&self.input.slice(all.clone())?, &mut output.slice_mut(all.clone())?)?),
            |output| {
                for row in some_of(rows) {
                    let columns = row * width..(row + 1) * width;
                    let expected = on_the_cpu(&widened(&self.numbers[columns.clone()]));
                    if let Some(mismatch) =
                        mismatch(&expected, &stream.clone_dtoh(&output.slice(columns)?)?, 1e-5)
                    {
                        bail!("in row {row}, {mismatch}");
                    }
                }
                Ok(())
            },
        )
    }
}

fn passes(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let width = len.min(if trial.is_timed() { WIDTHS[3] } else { WIDTHS[1] });
    let rows = len / width;
    trial.describe(format!("{} rows of {}", grouped(rows as u64), grouped(width as u64)));
    let matrix = Matrix::new(trial, rows * width)?;
    // ANCHOR: launches
    let config = a_block_a_row(rows, width);
    // SAFETY: there is a block for each row, and the output is as long as the input.
    matrix.enter(trial, ("three-passes", width), reference::softmax, |scores, output| unsafe {
        softmax_passes::three_passes(stream, config, scores, width, output)
    })?;
    matrix.enter(trial, ("two-passes", width), reference::softmax, |scores, output| unsafe {
        softmax_passes::two_passes(stream, config, scores, width, output)
    })?;
    matrix.enter(trial, ("held-in-registers", width), reference::softmax, |scores, output| {
        attention::softmax_into(stream, scores, output, width)
    })?;
    // ANCHOR_END: launches
    trial.copy(&matrix.input)
}

/// With no `norm`, it is the softmax.
fn every_width(trial: &mut Trial, len: usize, norm: Option<Norm>) -> Result<()> {
    let stream = &trial.stream.clone();
    let matrix = Matrix::new(trial, len.max(WIDTHS[0]))?;
    trial.describe(format!(
        "{} numbers, in rows of each width",
        grouped(matrix.numbers.len() as u64)
    ));
    for width in WIDTHS.into_iter().filter(|width| *width <= matrix.numbers.len()) {
        let (gains, biases) = (random(2, width)?, random(3, width)?);
        let (gain, bias) = (&stream.clone_htod(&gains)?, &stream.clone_htod(&biases)?);
        let on_the_cpu = |row: &[f64]| {
            let Some(norm) = norm else { return reference::softmax(row) };
            let normal = reference::normal(norm, row, EPSILON.into());
            let bias = |i: usize| if norm == Norm::Layer { biases[i].into() } else { 0.0 };
            (0..width).map(|i| normal[i] * f64::from(gains[i]) + bias(i)).collect()
        };
        matrix.enter(trial, (&grouped(width as u64), width), on_the_cpu, |x, y| match norm {
            None => attention::softmax_into(stream, x, y, width),
            Some(Norm::Layer) => attention::layer_norm_into(stream, x, (gain, bias), EPSILON, y),
            Some(Norm::Rms) => attention::rms_norm_into(stream, x, gain, EPSILON, y),
        })?;
    }
    trial.copy(&matrix.input)
}
