//! Each safe kernel beside the unsafe one that does the same work in the same way.

use crate::launches::{self, blocks};
use crate::on_cpu;
use anyhow::Result;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::LaunchConfig;
use products::Problem;

/// Six pairs.
pub const TWINS: Experiment = Experiment {
    name: "twins",
    sizes: (128 * 128, 8192 * 8192),
    bytes: |len| 12 * len + 4096,
    columns: &[columns::INSTRUCTIONS, columns::GLOBAL],
    run: twins,
};

fn twins(trial: &mut Trial, size: usize) -> Result<()> {
    let n = size.isqrt();
    let half = n.div_ceil(2);
    trial.describe(format!(
        "{0}×{0} elements, and a product of {1}×{1}",
        grouped(n as u64),
        grouped(half as u64)
    ));
    // Small whole numbers add up exactly, in any order.
    let numbers = host_vec(n * n, |i| (16.0 * ops::uniform(1, i as u64)).floor())?;
    add(trial, &numbers)?;
    blur(trial, n)?;
    transpose(trial, &numbers, n)?;
    row_sums(trial, &numbers, n)?;
    histogram(trial, 4 * n * n)?;
    product(trial, half)
}

fn add(trial: &mut Trial, numbers: &[f32]) -> Result<()> {
    let (stream, len) = (&trial.stream.clone(), numbers.len());
    let a = stream.clone_htod(numbers)?;
    let b = ops::random_uniform(stream, 2, len)?;
    let expected = host_vec(len, |i| numbers[i] + ops::uniform(2, i as u64))?;
    let (mut sums, work) = (stream.alloc(len)?, Work::Bytes(12 * len));
    trial.compare(("unsafe-add", work), (&mut sums, &expected), |sums| {
        // SAFETY: the three are equally long, and the launch covers them.
        unsafe { kernels::add::add(stream, ops::each(len), &a, &b, sums) }
    })?;
    trial.compare(("safe-add", work), (&mut sums, &expected), |sums| {
        launches::add(stream, &a, &b, sums)
    })
}

fn blur(trial: &mut Trial, n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let pixels = host_vec(n * n, |i| (i as u32).wrapping_mul(0x9e37_79b9))?;
    let (input, side) = (stream.clone_htod(&pixels)?, n as u32);
    let expected = pictures::blur_on_cpu(&pixels, side);
    let (mut output, work) = (stream.alloc(n * n)?, Work::Bytes(8 * n * n));
    trial.compare(("unsafe-blur", work), (&mut output, &expected), |output| {
        let config = LaunchConfig::new((blocks(n, 32), blocks(n, 8)), (32, 8));
        // SAFETY: they are different buffers, each of n×n pixels.
        unsafe { kernels::images::blur(stream, config, &input, output, side, side) }
    })?;
    trial.compare(("safe-blur", work), (&mut output, &expected), |output| {
        launches::blur(stream, &input, output, (n, n))
    })
}

fn transpose(trial: &mut Trial, numbers: &[f32], n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let input = stream.clone_htod(numbers)?;
    let expected = on_cpu::transpose(numbers, (n, n));
    let (mut output, work) = (stream.alloc(n * n)?, Work::Bytes(8 * n * n));
    trial.compare(("unsafe-transpose", work), (&mut output, &expected), |output| {
        let config = LaunchConfig::new((blocks(n, 32), blocks(n, 32)), (32, 8));
        // SAFETY: both buffers are n×n, and there is a block for each tile.
        unsafe { kernels::transpose::padded(stream, config, &input, output, n, n) }
    })?;
    trial.compare(("safe-transpose", work), (&mut output, &expected), |output| {
        launches::transpose(stream, &input, output, (n, n))
    })
}

fn row_sums(trial: &mut Trial, numbers: &[f32], n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let input = stream.clone_htod(numbers)?;
    let expected = on_cpu::row_sums(numbers, (n, n));
    let (mut sums, work) = (stream.alloc(n)?, Work::Bytes(4 * n * n));
    trial.compare(("unsafe-row-sums", work), (&mut sums, &expected), |sums| {
        let config = LaunchConfig::new(blocks(n, 1), 256);
        // SAFETY: there is a block of 256 threads for each of the n rows.
        unsafe { kernels::row_sums::row_sums(stream, config, &input, sums, n) }
    })?;
    trial.compare(("safe-row-sums", work), (&mut sums, &expected), |sums| {
        launches::row_sums(stream, &input, sums, (n, n))
    })
}

fn histogram(trial: &mut Trial, len: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let bytes = host_vec(len, |i| (256.0 * ops::uniform(1, i as u64)) as u8)?;
    let input = stream.clone_htod(&bytes)?;
    let expected = on_cpu::histogram(&bytes);
    let (mut counts, work) = (stream.alloc(256)?, Work::Bytes(len));
    trial.compare(("unsafe-histogram", work), (&mut counts, &expected), |counts| {
        stream.memset_zeros(counts)?;
        let config = ops::filling(stream, len, 256);
        // SAFETY: the blocks have 256 threads.
        unsafe { kernels::histogram::in_shared(stream, config, &input, counts) }
    })?;
    trial.compare(("safe-histogram", work), (&mut counts, &expected), |counts| {
        launches::histogram(stream, &input, counts)
    })
}

fn product(trial: &mut Trial, n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let problem = Problem::new(ops::Shape::new(n, n, n), |number| number)?;
    let (a, b) = (stream.clone_htod(&problem.a)?, stream.clone_htod(&problem.b)?);
    problem.enter(trial, "unsafe-product", |c| {
        let config = LaunchConfig::new((blocks(n, 32), blocks(n, 32)), (32, 32));
        // SAFETY: all three are n×n, and there is a block for each tile.
        unsafe { kernels::ladder::tiled(stream, config, &a, &b, c, n, n, n) }
    })?;
    problem.enter(trial, "safe-product", |c| launches::product(stream, &a, &b, c, [n; 3]))
}
