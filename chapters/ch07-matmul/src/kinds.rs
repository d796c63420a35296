//! Two kinds of shape on which the tuned kernel is slow, and what the library does about them.

use crate::ladder::TUNED;
use anyhow::Result;
use course::experiment::{Column, Experiment, Trial, columns};
use course::{Table, grouped, section};
use gpu::{Device, Properties};
use ops::{Kernel, Plan, Shape};
use products::Problem;

const COLUMNS: &[Column] = &[("flops", |c| grouped(c.flops)), columns::GLOBAL];

/// Its size is the matrix's side.
pub const ONE_ROW: Experiment = Experiment {
    name: "one-row",
    sizes: (256, 8192),
    bytes: |n| 5 * n * n + 4096,
    columns: COLUMNS,
    run: one_row,
};
/// Its size is k.
pub const LONG_K: Experiment = Experiment {
    name: "long-k",
    sizes: (1024, 262_144),
    bytes: |k| 1024 * k + 65_536,
    columns: COLUMNS,
    run: long_k,
};

fn one_row(trial: &mut Trial, side: usize) -> Result<()> {
    // ANCHOR: one_row
    let shape = Shape::new(1, side, side).with_b_transposed();
    let plans = [
        ("large-tiles", TUNED),
        ("flat-tiles", Plan { kernel: Kernel::Flat, parts: 1 }),
        ("matrix-vector", Plan { kernel: Kernel::MatrixVector, parts: 1 }),
    ];
    // ANCHOR_END: one_row
    trial.describe(format!("one row times a transposed matrix of {0}×{0}", grouped(side as u64)));
    compare(trial, shape, &plans)
}

fn long_k(trial: &mut Trial, k: usize) -> Result<()> {
    // ANCHOR: long_k
    let shape = Shape::new(64, k, 128);
    let plans = [
        ("one-part", TUNED),
        ("8-parts", Plan { parts: 8, ..TUNED }),
        ("64-parts", Plan { parts: 64, ..TUNED }),
        ("the-library's-choice", Plan::choose(trial.stream.device().properties(), shape)),
    ];
    // ANCHOR_END: long_k
    trial.describe(format!("a 64×{0} matrix times a {0}×128 one", grouped(k as u64)));
    compare(trial, shape, &plans)
}

fn compare(trial: &mut Trial, shape: Shape, plans: &[(&str, Plan)]) -> Result<()> {
    let (stream, problem) = (&trial.stream.clone(), Problem::new(shape, |x| x)?);
    let (a, b) = (&stream.clone_htod(&problem.a)?, &stream.clone_htod(&problem.b)?);
    for (name, plan) in plans {
        problem.enter(trial, name, |c| plan.matmul_into(stream, a, b, c, shape))?;
    }
    problem.enter_cublas(trial, "cuBLAS", (a, b))
}

/// Choosing needs only a card's properties, so this is the same with any card or none.
pub fn choices() {
    section("Which kernel?");
    let simulated = Device::simulator().properties().clone();
    let card = Properties { multiprocessors: 132, compute_capability: (9, 0), ..simulated };
    let shapes = [
        (1, 4096, 4096),
        (16, 4096, 4096),
        (100_000, 256, 16),
        (64, 262_144, 128),
        (256, 256, 256),
        (1000, 1000, 1000),
        (4096, 4096, 4096),
    ];
    let mut table = Table::new(&["m", "k", "n", "kernel", "parts"]);
    for (m, k, n) in shapes {
        let Plan { kernel, parts } = Plan::choose(&card, Shape::new(m, k, n));
        let [m, k, n] = [m, k, n].map(|side| grouped(side as u64));
        table.row(&[&m, &k, &n, &format!("{kernel:?}"), &parts]);
    }
    println!("On a card with {} multiprocessors:\n{table}", card.multiprocessors);
}
