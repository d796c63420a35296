//! `--mtx`: the reader's own matrix.

use crate::{graphs, links};
use anyhow::{Result, ensure};
use course::{grouped, preview, section};
use gpu::Stream;
use mtx_file::Mtx;
use sparse::{Csr, Matrix};
use std::path::Path;

// ANCHOR: limit
/// The simulator would take many minutes to rank a graph with more rows and entries than this.
const MOST_ON_THE_SIMULATOR: usize = 20_000_000;
// ANCHOR_END: limit

/// Describes the matrix and multiplies it by ones. A square one is also ranked, and searched `from` a vertex.
pub fn run(stream: &Stream, path: &Path, from: Option<usize>) -> Result<()> {
    let Mtx { rows, columns, entries } = Mtx::open(path)?;
    let is_graph = rows == columns && rows > 0;
    if let Some(vertex) = from {
        ensure!(
            is_graph,
            "--from needs a graph, whose matrix is square, and this is {rows}×{columns}"
        );
        ensure!(
            (1..=rows).contains(&vertex),
            "--from is {vertex}, and the vertices are numbered from 1 to {rows}"
        );
    }
    let listed = entries.len();
    check_room(stream, rows.max(columns), listed)?;
    let csr = Csr::from_entries(rows, columns, entries)?;
    section("The matrix");
    links::describe(&csr);
    let repeats = listed - csr.values().len();
    if repeats > 0 {
        println!(
            "note: entries in one place were added together, which left {} fewer",
            grouped(repeats as u64)
        );
        println!("      (a `symmetric` file that lists both triangles should say `general`)");
    }
    times_ones(stream, &csr)?;
    if !is_graph {
        println!(
            "\nOnly a square matrix with some rows is a graph, so there is nothing to rank or to search."
        );
        return Ok(());
    }
    let number = |vertex: usize| (vertex + 1).to_string();
    section("PageRank");
    graphs::rank(stream, &csr, &number)?;
    section("Breadth-first search");
    graphs::search(stream, &csr, from.map_or(0, |vertex| vertex - 1), &number)
}

fn check_room(stream: &Stream, side: usize, entries: usize) -> Result<()> {
    ensure!(
        !stream.device().is_simulator() || side + entries <= MOST_ON_THE_SIMULATOR,
        "it has {} rows and entries together, and the limit on the simulator is {}",
        grouped((side + entries) as u64),
        grouped(MOST_ON_THE_SIMULATOR as u64)
    );
    Ok(stream.device().check_room(24 * side as u128 + 9 * entries as u128)?)
}

fn times_ones(stream: &Stream, csr: &Csr) -> Result<()> {
    section("Times a vector of ones");
    let ones = vec![1.0; csr.width()];
    let mut y = stream.alloc(csr.rows())?;
    Matrix::new(stream, csr)?.multiply_into(&stream.clone_htod(&ones)?, &mut y)?;
    let found = stream.clone_dtoh(&y)?;
    for (row, expected) in csr.multiply_on_cpu(&ones).into_iter().enumerate() {
        // A row's entries may cancel, so its rounding goes by their sizes, and not by its sum's.
        let size: f64 = csr.values()[csr.row(row)].iter().map(|value| f64::from(value.abs())).sum();
        ensure!(
            size <= f64::from(f32::MAX),
            "the entries of row {} add up to more than an f32 can hold",
            row + 1
        );
        let gap = f64::from(found[row] - expected).abs();
        ensure!(
            gap <= 1e-3 * size,
            "row {} should add up to {expected}, but gives {}",
            row + 1,
            found[row]
        );
    }
    println!(
        "the rows add up to {}\nok: they match the CPU's, to within rounding",
        preview(&found)
    );
    Ok(())
}
