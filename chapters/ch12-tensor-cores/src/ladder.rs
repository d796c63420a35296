//! Four rungs: two in `f16`, which a T4 runs, and two in `bf16`.

use crate::formats::{as_bf16, as_f16};
use anyhow::{Result, ensure};
use bytemuck::Pod;
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{grouped, host_vec};
use gpu::{Buffer, DeviceSlice, LaunchConfig, Stream};
use kernels::shapes::{TURING_THREADS, TURING_TILE};
use ops::{Shape, TensorKernel, TensorPlan, bf16, f16};
use products::Problem;

/// The two rungs that a T4 runs.
pub const F16: Experiment = Experiment {
    name: "f16",
    sizes: (256, 4096),
    bytes: |n| 10 * (n + 7) * (n + 7),
    columns: &[
        columns::GLOBAL,
        columns::INTENSITY,
        columns::INSTRUCTIONS,
        ("bank conflicts", |c| grouped(c.shared_bank_conflicts)),
    ],
    run: in_f16,
};
/// The two rungs for newer cards.
pub const BF16: Experiment = Experiment { name: "bf16", run: in_bf16, ..F16 };
/// Those two again, with eight times the work.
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
    let a = upload(&problem.a)?;
    let b = upload(&problem.b)?;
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
    let a = &a.as_view().cast();
    let b = &b.as_view().cast();
    if through_shared {
        // ANCHOR: launch_shared
        let (tile_rows, tile_columns) = TURING_TILE;
        let blocks_across = n.div_ceil(tile_columns).max(1) as u32;
        let blocks_down = m.div_ceil(tile_rows).max(1) as u32;
        let config = LaunchConfig::new((blocks_across, blocks_down), TURING_THREADS);
        // SAFETY: there is a block for each tile, the buffers fit, and k is a multiple of 8.
        unsafe { kernels::turing::shared(stream, config, a, b, c, m, n, k) }
        // ANCHOR_END: launch_shared
    } else {
        // ANCHOR: launch_one_warp
        const WARPS_PER_BLOCK: u32 = 4;
        let tiles = m.div_ceil(16) * n.div_ceil(8);
        let blocks = tiles.div_ceil(WARPS_PER_BLOCK as usize).max(1) as u32;
        let config = LaunchConfig::new(blocks, WARPS_PER_BLOCK * 32);
        // SAFETY: there is a warp for each tile, and the buffers fit the shape.
        unsafe { kernels::turing::one_warp(stream, config, a, b, c, m, n, k) }
        // ANCHOR_END: launch_one_warp
    }
}

fn in_f16(trial: &mut Trial, n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let (problem, a, b) = prepare(trial, ("f16", n), as_f16, f16::from_f32)?;
    for (name, through_shared) in [("one-warp", false), ("shared", true)] {
        problem.enter(trial, name, |c| {
            multiply_f16(stream, (&a, &b, c), problem.shape, through_shared)
        })?;
    }
    problem.enter_cublas(trial, "cuBLAS", (&a, &b))
}

fn in_bf16(trial: &mut Trial, n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let (problem, a, b) = prepare(trial, ("bf16", n), as_bf16, bf16::from_f32)?;
    for (name, kernel) in [("pipelined", TensorKernel::Pipelined), ("Hopper", TensorKernel::Hopper)]
    {
        problem.enter(trial, name, |c| kernel.matmul_into(stream, &a, &b, c, problem.shape))?;
    }
    if stream.device().properties().compute_capability >= (8, 0) {
        problem.enter_cublas(trial, "cuBLAS", (&a, &b))?;
    }
    // The simulator is no Hopper card to the library, so its counters would be of another kernel.
    if trial.is_timed() { to_bf16(trial, &problem, (&a, &b)) } else { Ok(()) }
}

/// The library's product, with the result rounded to `bf16` as PyTorch's is.
fn to_bf16(
    trial: &mut Trial,
    problem: &Problem,
    (a, b): (&Buffer<bf16>, &Buffer<bf16>),
) -> Result<()> {
    let (stream, shape) = (&trial.stream.clone(), problem.shape);
    let len = shape.m * shape.n;
    let run = |c: &mut Buffer<bf16>| Ok(ops::matmul_to_bf16_into(stream, a, b, c, shape)?);
    // Rounding would swamp the problem's check, so that is given the same sums before rounding.
    let check = |c: &mut Buffer<bf16>| {
        let mut sums = stream.alloc(len)?;
        TensorPlan::choose::<bf16>(stream.device().properties(), shape)
            .matmul_into(stream, a, b, &mut sums, shape)?;
        let sums = stream.clone_dtoh(&sums)?;
        ensure!(
            sums.iter().map(|sum| bf16::from_f32(*sum)).eq(stream.clone_dtoh(c)?),
            "it is wrongly rounded"
        );
        problem.check(&sums)
    };
    trial.contender(
        ("library,-to-bf16", Work::Flops(shape.flops())),
        &mut stream.alloc_zeros(len)?,
        run,
        check,
    )
}
