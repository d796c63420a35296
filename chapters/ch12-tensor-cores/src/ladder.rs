//! Four rungs: two in `f16`, which a T4 runs, and two in `bf16`.

use crate::formats::{as_bf16, as_f16};
use anyhow::Result;
use bytemuck::Pod;
use course::experiment::{Experiment, Trial, columns};
use course::{grouped, host_vec};
use gpu::{Buffer, DeviceSlice, LaunchConfig, Stream};
use kernels::shapes::{TURING_THREADS, TURING_TILE};
use ops::{Shape, TensorKernel, bf16, f16};
use products::Problem;

pub const F16: Experiment = Experiment {
    name: "f16",
    sizes: (256, 4096),
    bytes: |n| 8 * (n + 7) * (n + 7),
    columns: &[
        columns::GLOBAL,
        columns::INTENSITY,
        columns::INSTRUCTIONS,
        ("bank conflicts", |c| grouped(c.shared_bank_conflicts)),
    ],
    run: in_f16,
};
pub const BF16: Experiment = Experiment { name: "bf16", run: in_bf16, ..F16 };
pub const BF16_LARGE: Experiment =
    Experiment { name: "bf16-large", sizes: (264, 8192), columns: &[], ..BF16 };

/// A·Bᵀ with sides of `n`, but k rounded up to the 16 bytes that the fast kernels move at once.
fn prepare<T: Pod>(
    trial: &mut Trial,
    (name, n): (&str, usize),
    round: fn(f32) -> f32,
    narrow: fn(f32) -> T,
) -> Result<(Problem, Buffer<T>, Buffer<T>)> {
    let k = n.next_multiple_of(8);
    let problem = Problem::new(Shape::new(n, k, n).with_b_transposed(), round)?;
    let upload = |all: &[f32]| {
        anyhow::Ok(trial.stream.clone_htod(&host_vec(all.len(), |i| narrow(all[i]))?)?)
    };
    let (a, b) = (upload(&problem.a)?, upload(&problem.b)?);
    trial.describe(format!("{name} matrices of {}×{}", grouped(n as u64), grouped(k as u64)));
    Ok((problem, a, b))
}

/// The buffers must fit the shape, and for `through_shared` k must be a multiple of 8.
pub fn multiply_f16(
    stream: &Stream,
    (a, b, c): (&Buffer<f16>, &Buffer<f16>, &mut Buffer<f32>),
    Shape { m, k, n, b_transposed }: Shape,
    through_shared: bool,
) -> gpu::Result<()> {
    assert!(b_transposed && (k.is_multiple_of(8) || !through_shared));
    assert_eq!([a.len(), b.len(), c.len()], [m * k, n * k, m * n]);
    let (a, b) = (&a.as_view().cast(), &b.as_view().cast());
    let blocks = |len: usize| len.div_ceil(TURING_TILE.0).max(1) as u32;
    // SAFETY: that has just been checked, and each launch is as its kernel asks.
    unsafe {
        if through_shared {
            let config = LaunchConfig::new((blocks(n), blocks(m)), TURING_THREADS);
            kernels::turing::shared(stream, config, a, b, c, m, n, k)
        } else {
            let config = ops::covering(m.div_ceil(16) * n.div_ceil(8), 4, 4 * 32);
            kernels::turing::one_warp(stream, config, a, b, c, m, n, k)
        }
    }
}

fn in_f16(trial: &mut Trial, n: usize) -> Result<()> {
    let (stream, (problem, a, b)) =
        (&trial.stream.clone(), prepare(trial, ("f16", n), as_f16, f16::from_f32)?);
    for (name, through_shared) in [("one-warp", false), ("shared", true)] {
        problem.enter(trial, name, |c| {
            multiply_f16(stream, (&a, &b, c), problem.shape, through_shared)
        })?;
    }
    problem.enter_cublas(trial, "cuBLAS", (&a, &b))
}

fn in_bf16(trial: &mut Trial, n: usize) -> Result<()> {
    let (stream, (problem, a, b)) =
        (&trial.stream.clone(), prepare(trial, ("bf16", n), as_bf16, bf16::from_f32)?);
    for (name, kernel) in [("pipelined", TensorKernel::Pipelined), ("Hopper", TensorKernel::Hopper)]
    {
        problem.enter(trial, name, |c| kernel.matmul_into(stream, &a, &b, c, problem.shape))?;
    }
    if stream.device().properties().compute_capability >= (8, 0) {
        problem.enter_cublas(trial, "cuBLAS", (&a, &b))?;
    }
    Ok(())
}
