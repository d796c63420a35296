//! Matrix products: their sizes, their factors, and the answer on the CPU.

use anyhow::{Result, bail};
use course::Mismatch;
use gpu::{Arg, LaunchConfig};
use judge::technique::reads_at_most;
use judge::{Answer, Case, Seen, random_whole};
use ops::Shape;

pub fn product(a: &[f32], b: &[f32], Shape { m, k, n, .. }: Shape) -> Vec<f32> {
    let mut c = vec![0.0; m * n];
    for row in 0..m {
        let sums = &mut c[row * n..][..n];
        for depth in 0..k {
            let of_a = a[row * k + depth];
            for (sum, of_b) in sums.iter_mut().zip(&b[depth * n..][..n]) {
                *sum += of_a * of_b;
            }
        }
    }
    c
}

/// The rows of `matrix` as its columns.
pub fn transposed(matrix: &[f32], rows: usize, columns: usize) -> Vec<f32> {
    (0..rows * columns).map(|i| matrix[i % rows * columns + i / rows]).collect()
}

/// m, k and n. The first is the task's example, and the last two have an empty side.
pub const PRODUCTS: [(usize, usize, usize); 9] = [
    (2, 3, 2),
    (1, 1, 1),
    (3, 5, 7),
    (33, 31, 17),
    (5, 67, 41),
    (64, 48, 32),
    (96, 16, 128),
    (3, 0, 5),
    (0, 4, 4),
];

/// For a project, whose launch is its own. The last is the one that is graded.
pub const WHOLE_PRODUCTS: [(usize, usize, usize); 9] = [
    (2, 3, 2),
    (1, 1, 1),
    (3, 5, 7),
    (33, 31, 17),
    (5, 67, 70),
    (131, 9, 3),
    (3, 0, 5),
    (0, 4, 4),
    (128, 64, 192),
];

/// One that is worth timing.
pub const LARGE: (usize, usize, usize) = (2048, 1024, 2048);

/// Small whole numbers, whose products add up exactly in any order and any format.
pub fn factors(Shape { m, k, n, .. }: Shape) -> [Vec<f32>; 2] {
    [(1, m * k), (2, k * n)]
        .map(|(seed, len)| random_whole(seed, len, 1..10).iter().map(|x| *x as f32).collect())
}

/// `n` is the length of a row.
pub fn expect_matrix(expected: &[f32], actual: &[f32], n: usize) -> Result<()> {
    match course::first_mismatch(expected, actual, 0.0) {
        Some(Mismatch::Element { index, expected, actual }) => {
            let (row, column) = (index / n, index % n);
            let help = if actual.is_nan() {
                "\nhelp: on the simulator, what was never written is NaN"
            } else {
                ""
            };
            bail!("row {row}, column {column} of C should be {expected}, but is {actual}{help}")
        }
        Some(other) => bail!("{other}"),
        None => Ok(()),
    }
}

/// A launch with `block` for each `tile` of rows and columns.
pub fn case(Shape { m, k, n, .. }: Shape, tile: (usize, usize), block: (u32, u32)) -> Case {
    let grid = (n.div_ceil(tile.1).max(1) as u32, m.div_ceil(tile.0).max(1) as u32);
    Case {
        columns: Some(n),
        ..Case::new(format!("m = {m}, k = {k} and n = {n}"), LaunchConfig::new(grid, block))
    }
}

/// Each thread makes `each` rows and columns, in blocks of 16×16.
pub fn multiply(
    answer: &Answer,
    sides: &[(usize, usize, usize)],
    each: (usize, usize),
    technique: impl Fn(&Seen, Shape) -> Result<()>,
) -> Result<()> {
    for (m, k, n) in answer.trial.sizes(sides.iter().copied(), LARGE) {
        let (stream, shape) = (&answer.stream, Shape::new(m, k, n));
        let [a, b] = factors(shape);
        let expected = product(&a, &b, shape);
        let (a, b, c) = (stream.clone_htod(&a)?, stream.clone_htod(&b)?, stream.alloc(m * n)?);
        let arguments = [
            Arg::slice(&a),
            Arg::slice(&b),
            Arg::pointer(&c),
            Arg::value(m),
            Arg::value(n),
            Arg::value(k),
        ];
        let case = case(shape, (16 * each.0, 16 * each.1), (16, 16));
        answer.run(&case, &arguments, &c, &expected, |seen| technique(seen, shape))?;
        let mut theirs = stream.alloc(m * n)?;
        answer
            .trial
            .library("ops::matmul_into", || ops::matmul_into(stream, &a, &b, &mut theirs, shape));
    }
    Ok(())
}

/// Each tile of this `side` reads its rows of A and its columns of B once.
pub fn reads_once_a_tile(
    seen: &Seen,
    Shape { m, k, n, .. }: Shape,
    side: usize,
    advice: &str,
) -> Result<()> {
    reads_at_most(seen, m.div_ceil(side).max(1) * n.div_ceil(side) * 2 * side * k, advice)
}
