use anyhow::Result;
use gpu::{Arg, bf16};
use judge::cost::{BYTES_READ, CHAIN, LOAD_SECTORS, LOADS};
use judge::technique::at_most_or;
use judge::{Answer, Case, Seen, random};

const SHARERS: usize = 8;
/// The columns that a row's threads take at one step.
const STEP: usize = 64;

pub fn check(answer: &Answer) -> Result<()> {
    let small = [
        (2, 8),
        (1, 24),
        (5, 72),
        (31, 136),
        (33, 1000),
        (192, 576),
        (64, 2048),
        (3, 8192),
        (1, 14_336),
        (131, 16),
    ];
    for (rows, columns) in answer.trial.sizes(small, (16_384, 4096)) {
        let matrix: Vec<bf16> =
            random(1, rows * columns, -1.0..1.0).into_iter().map(bf16::from_f32).collect();
        let vector = random(2, columns, -1.0..1.0);
        let dot = |row: &[bf16]| {
            let products = row.iter().zip(&vector).map(|(a, b)| a.to_f64() * f64::from(*b));
            products.sum::<f64>() as f32
        };
        let expected: Vec<f32> = matrix.chunks(columns).map(dot).collect();

        let matrix = answer.stream.clone_htod(&matrix)?;
        let vector = answer.stream.clone_htod(&vector)?;
        let output = answer.stream.alloc(rows)?;
        let given = format!("{rows} row(s) of {columns}");
        let margin = 1e-6 * columns as f64;
        let case = Case { given, margin, ..Case::list(SHARERS * rows, 256) };
        let arguments = [Arg::slice(&matrix), Arg::slice(&vector), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, |seen| streams(seen, rows, columns))?;
    }
    Ok(())
}

/// It judges only whole blocks and whole steps, where no way of handling an edge costs anything.
fn streams(seen: &Seen, rows: usize, columns: usize) -> Result<()> {
    if !rows.is_multiple_of(32) || !columns.is_multiple_of(STEP) {
        return Ok(());
    }
    let steps = columns / STEP;
    let warps = rows * SHARERS / 32;
    let advice =
        "read a whole piece at a time, which is one load of the matrix and two of the vector";
    at_most_or(seen, &LOADS, 3 * warps * (steps + 1), advice)?;

    // A warp's four rows ask for the same numbers of the vector, and each load uses half a sector.
    let matrix_bytes = 2 * rows * columns;
    let vector_bytes = (seen.total(&BYTES_READ) as usize).saturating_sub(matrix_bytes);
    let sectors = matrix_bytes / 32 + vector_bytes / 4 / 16;
    let advice = "a row's threads should take turns at its pieces, and not take a run of them each";
    at_most_or(seen, &LOAD_SECTORS, sectors + sectors / 4, advice)?;

    // A thread that does a whole row takes eight times the steps, of 25 instructions or more.
    let advice = "give each of a row's eight threads an eighth of its pieces";
    at_most_or(seen, &CHAIN, 150 * steps + 1000, advice)
}
