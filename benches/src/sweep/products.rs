//! Matrix products. The sides are m, k and n.

use super::draw::{Kind, any, long};
use super::{Operation, Run, expect, made};
use anyhow::Result;
use ops::{Shape, bf16};
use products::Problem;

const KINDS: &[Kind] = &[
    Kind { name: "square", sides: &[long(16, 8192).by(8); 3] },
    Kind { name: "odd", sides: &[long(15, 6000).odd(); 3] },
    Kind {
        name: "one row",
        sides: &[any(1, 1), long(256, 14_000).by(64), long(256, 14_000).by(64)],
    },
    Kind {
        name: "few rows",
        sides: &[any(2, 32), long(256, 14_000).by(64), long(256, 14_000).by(64)],
    },
    Kind { name: "few columns", sides: &[long(2000, 500_000), any(16, 256).by(8), any(1, 32)] },
    Kind {
        name: "long k",
        sides: &[any(8, 256).by(8), long(4096, 500_000).by(8), any(8, 256).by(8)],
    },
    Kind {
        name: "short k",
        sides: &[long(256, 10_000).by(8), any(4, 64).by(8), long(256, 10_000).by(8)],
    },
    Kind {
        name: "wide",
        sides: &[any(32, 1024), any(256, 4096).by(64), long(1024, 32_768).by(64)],
    },
];
const LAYOUTS: &[&str] = &["A·B", "A·Bᵀ"];

pub const ALL: &[Operation] = &[
    Operation { name: "f32 product", kinds: KINDS, variants: LAYOUTS, draws: 3, run: in_f32 },
    Operation { name: "bf16 product", kinds: KINDS, variants: LAYOUTS, draws: 3, run: to_bf16 },
    Operation {
        name: "bf16 product to f32",
        kinds: KINDS,
        variants: LAYOUTS,
        draws: 2,
        run: to_f32,
    },
    Operation {
        name: "Gram matrix",
        kinds: &[
            Kind { name: "square", sides: &[long(16, 8192).by(8); 2] },
            Kind { name: "odd", sides: &[long(15, 6000).odd(); 2] },
            Kind { name: "long k", sides: &[any(8, 512).by(8), long(4096, 250_000).by(8)] },
            Kind { name: "short k", sides: &[long(256, 10_000).by(8), any(4, 64).by(4)] },
        ],
        variants: &[""],
        draws: 6,
        run: gram,
    },
];

fn problem(run: &Run, round: impl Fn(f32) -> f32) -> Result<Problem> {
    let [m, k, n] = run.sides();
    Problem::new(Shape { m, k, n, b_transposed: run.case.variant == LAYOUTS[1] }, round)
}

fn in_f32(run: &Run) -> Result<f64> {
    let (stream, problem) = (run.stream, problem(run, |x| x)?);
    let (a, b) = (stream.clone_htod(&problem.a)?, stream.clone_htod(&problem.b)?);
    run.check_and_time(
        stream.alloc_zeros(problem.shape.m * problem.shape.n)?,
        |c| ops::matmul_into(stream, &a, &b, c, problem.shape),
        |c, ()| problem.check(&stream.clone_dtoh(c)?),
    )
}

fn bf16_problem(run: &Run) -> Result<(Problem, [gpu::Buffer<bf16>; 2])> {
    let problem = problem(run, |x| bf16::from_f32(x).to_f32())?;
    let upload = |all: &[f32]| run.stream.clone_htod(&made(all.len(), |i| bf16::from_f32(all[i])));
    let inputs = [upload(&problem.a)?, upload(&problem.b)?];
    Ok((problem, inputs))
}

fn to_f32(run: &Run) -> Result<f64> {
    let (stream, (problem, [a, b])) = (run.stream, bf16_problem(run)?);
    run.check_and_time(
        stream.alloc_zeros(problem.shape.m * problem.shape.n)?,
        |c| ops::matmul_bf16_into(stream, &a, &b, c, problem.shape),
        |c, ()| problem.check(&stream.clone_dtoh(c)?),
    )
}

/// Rounding would swamp Freivalds' check. So that is given the `f32` result, of which this must be the
/// rounding.
fn to_bf16(run: &Run) -> Result<f64> {
    let (stream, (problem, [a, b])) = (run.stream, bf16_problem(run)?);
    let len = problem.shape.m * problem.shape.n;
    let mut unrounded = stream.alloc_zeros(len)?;
    let plan = ops::TensorPlan::choose::<bf16>(stream.device().properties(), problem.shape);
    plan.matmul_into(stream, &a, &b, &mut unrounded, problem.shape)?;
    let unrounded = stream.clone_dtoh(&unrounded)?;
    problem.check(&unrounded)?;
    run.check_and_time(
        stream.alloc_zeros(len)?,
        |c| ops::matmul_to_bf16_into(stream, &a, &b, c, problem.shape),
        |c, ()| expect(&stream.clone_dtoh(c)?, (len, 0.0), |i| bf16::from_f32(unrounded[i])),
    )
}

fn gram(run: &Run) -> Result<f64> {
    let (stream, [n, k]) = (run.stream, run.sides());
    let problem = Problem::gram(n, k)?;
    let r = stream.clone_htod(&problem.a)?;
    run.check_and_time(
        stream.alloc_zeros(n * n)?,
        |c| ops::gram_into(stream, &r, c, (n, k)),
        |c, ()| problem.check(&stream.clone_dtoh(c)?),
    )
}
