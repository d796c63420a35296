//! Matrix products: their sizes, their factors, and the answer on the CPU.

use anyhow::Result;
use gpu::{Arg, Counters, LaunchConfig};
use judge::technique::reads_at_most;
use judge::{Answer, Case, random_whole};
use ops::Shape;

pub fn product(a: &[f32], b: &[f32], Shape { m, k, n, .. }: Shape) -> Vec<f32> {
    let element = |i: usize| {
        (0..k).map(|j| f64::from(a[i / n * k + j]) * f64::from(b[j * n + i % n])).sum::<f64>()
            as f32
    };
    (0..m * n).map(element).collect()
}

/// m, k and n. The first is the task's example, and the last two have an empty side.
pub const PRODUCTS: [(usize, usize, usize); 8] = [
    (2, 3, 2),
    (1, 1, 1),
    (3, 5, 7),
    (33, 31, 17),
    (5, 67, 41),
    (64, 48, 32),
    (3, 0, 5),
    (0, 4, 4),
];

/// Small whole numbers, whose products add up exactly in any order and any format.
pub fn factors(Shape { m, k, n, .. }: Shape) -> [Vec<f32>; 2] {
    [(1, m * k), (2, k * n)]
        .map(|(seed, len)| random_whole(seed, len, 1..10).iter().map(|x| *x as f32).collect())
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
    technique: impl Fn(&Counters, Shape) -> Result<()>,
) -> Result<()> {
    for &(m, k, n) in sides {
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
        answer.run(&case, &arguments, &c, &expected, |counters| technique(counters, shape))?;
    }
    Ok(())
}

/// Each tile of this `side` reads its rows of A and its columns of B once.
pub fn reads_once_a_tile(
    counters: &Counters,
    Shape { m, k, n, .. }: Shape,
    side: usize,
) -> Result<()> {
    reads_at_most(counters, m.div_ceil(side).max(1) * n.div_ceil(side) * 2 * side * k)
}
