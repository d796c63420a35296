//! What each of the explorers' kernels should give, worked out on the CPU.

use serde::{Deserialize, Serialize};
use simulator::LaunchConfig;
use std::ops::Range;

/// Each takes its arguments in the order of the kernels that `src/explorers.toml` pairs it with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reference {
    Double,
    CountUp,
    WhoAmI,
    Churn,
    WhichBlock,
    EveryNth,
    Reverse,
    ReadBanks,
    Transpose,
    Count,
    Sum,
    Scan,
    Product,
    LineFilter,
    WindowSums,
    Patches,
    SparseProduct,
    NextFrontier,
    Blend,
    CausalAttention,
}

/// Sums in another order may differ by this share of the result.
const TOLERANCE: f64 = 1e-5;

pub fn agrees(value: &str, right: &str) -> bool {
    match (value.parse::<f64>(), right.parse::<f64>()) {
        (Ok(value), Ok(right)) => (value - right).abs() <= TOLERANCE * right.abs(),
        _ => false,
    }
}

impl Reference {
    /// Each output's place among the `arguments`, and its values. A plain argument is a list of one.
    pub fn outputs(self, arguments: &[Vec<f64>], config: LaunchConfig) -> Vec<(usize, Vec<f64>)> {
        let input = &arguments[0];
        let whole = |argument: usize| arguments[argument][0] as usize;
        let each = |output: usize, value: &dyn Fn(usize) -> f64| {
            (output, (0..arguments[output].len()).map(value).collect())
        };
        let LaunchConfig { grid_dim: grid, block_dim: block, .. } = config;
        let threads = block.count().max(1) as usize;
        match self {
            Self::Double => vec![each(1, &|i| 2.0 * input[i])],
            Self::CountUp => vec![each(0, &|i| i as f64)],
            Self::WhoAmI => {
                vec![each(0, &|i| (i / threads) as f64), each(1, &|i| (i % threads) as f64)]
            }
            Self::Churn => {
                let turn = |x: f32, _| x.mul_add(0.9999, 1.0);
                vec![each(1, &|i| (0..input[i] as u32).fold(0.0, turn).into())]
            }
            Self::WhichBlock => vec![each(0, &|i| {
                let (row, column) = ((i / whole(1)) as u32, (i % whole(1)) as u32);
                f64::from(row / block.y.max(1) * grid.x + column / block.x.max(1))
            })],
            Self::EveryNth => vec![each(2, &|i| input[i * whole(1)])],
            Self::Reverse => {
                let reversed = input.chunks(threads).flat_map(|piece| piece.iter().rev());
                vec![(1, reversed.copied().collect())]
            }
            Self::ReadBanks => vec![each(1, &|lane| (lane * whole(0)) as f64)],
            Self::Transpose => {
                let (rows, columns) = (whole(2), whole(3));
                vec![each(1, &|i| input[i % rows * columns + i / rows])]
            }
            Self::Count => vec![each(1, &|_| input.iter().filter(|x| **x > 0.5).count() as f64)],
            Self::Sum => vec![each(1, &|_| total(input.iter().copied()))],
            Self::Scan => {
                let before = |i: usize| total(input[i - i % threads..i].iter().copied());
                let piece =
                    |block| total(input.iter().copied().skip(block * threads).take(threads));
                vec![each(1, &before), each(2, &piece)]
            }
            Self::Product => {
                let (b, n, k) = (&arguments[1], whole(4), whole(5));
                let term = |i: usize, depth: usize| input[i / n * k + depth] * b[depth * n + i % n];
                vec![each(2, &|i| total((0..k).map(|depth| term(i, depth))))]
            }
            Self::LineFilter => {
                let weights = &arguments[1];
                let padding = vec![0.0; weights.len() / 2];
                let padded = [&padding[..], input, &padding].concat();
                vec![each(2, &|i| total(weights.iter().zip(&padded[i..]).map(|(w, x)| w * x)))]
            }
            Self::WindowSums => {
                let width = whole(3);
                let is_near = |i: usize, j: usize| {
                    (i / width).abs_diff(j / width) <= 1 && (i % width).abs_diff(j % width) <= 1
                };
                let window = |i| (0..input.len()).filter(move |j| is_near(i, *j));
                vec![each(1, &|i| total(window(i).map(|j| input[j])))]
            }
            Self::Patches => {
                let side = whole(2);
                let corner = |pixel: usize| pixel / side * (side + 1) + pixel % side;
                let taps = [0, 1, side + 1, side + 2];
                vec![each(1, &|i| input[corner(i % (side * side)) + taps[i / (side * side)]])]
            }
            Self::SparseProduct => {
                let (columns, values, x) = (&arguments[1], &arguments[2], &arguments[3]);
                let term = |entry: usize| values[entry] * x[columns[entry] as usize];
                vec![each(4, &|row| total(entries_of(input, row).map(term)))]
            }
            Self::NextFrontier => {
                let (neighbours, frontier) = (&arguments[1], &arguments[2]);
                let mut distances = arguments[3].clone();
                let mut next_len = 0.0;
                for edge in frontier.iter().flat_map(|vertex| entries_of(input, *vertex as usize)) {
                    let distance = &mut distances[neighbours[edge] as usize];
                    if *distance == f64::from(u32::MAX) {
                        *distance = arguments[6][0];
                        next_len += 1.0;
                    }
                }
                // The next frontier itself may be in any order.
                vec![(3, distances), (5, vec![next_len])]
            }
            Self::Blend => vec![each(3, &|_| blend(input, &arguments[1]))],
            Self::CausalAttention => vec![each(3, &|query| {
                let visible = &arguments[1][..=query];
                let scores: Vec<f64> = visible.iter().map(|key| input[query] * key).collect();
                blend(&scores, &arguments[2])
            })],
        }
    }
}

/// The values, each times the softmax of its score, added up.
fn blend(scores: &[f64], values: &[f64]) -> f64 {
    let greatest = scores.iter().copied().fold(f64::MIN, f64::max);
    let weights = scores.iter().map(|score| (score - greatest).exp());
    total(weights.clone().zip(values).map(|(weight, value)| weight * value)) / total(weights)
}

/// Which entries a row of a CSR matrix has.
fn entries_of(offsets: &[f64], row: usize) -> Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

/// `sum` would give -0 for no numbers.
fn total(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, |sum, number| sum + number)
}
