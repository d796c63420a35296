//! The array library. A time includes making room for the result.

use super::draw::{Kind, any, long};
use super::lists::MATRICES;
use super::{Operation, Run, expect, made, uniform};
use anyhow::Result;
use arrays::Array;

pub const ALL: &[Operation] = &[
    Operation {
        name: "element-wise",
        kinds: MATRICES,
        variants: &["times a number", "plus a row", "plus a column", "plus a transposed view"],
        draws: 3,
        run: elementwise,
    },
    Operation {
        name: "copy of a view",
        kinds: MATRICES,
        variants: &["transposed", "four, transposed", "every other column"],
        draws: 3,
        run: copy,
    },
    Operation {
        name: "axis sum",
        kinds: MATRICES,
        variants: &["of columns", "of rows", "four, of columns"],
        draws: 4,
        run: axis_sum,
    },
    Operation {
        name: "softmax",
        kinds: &[
            Kind { name: "short rows", sides: &[long(16, 2_000_000), any(2, 64)] },
            Kind { name: "middling rows", sides: &[long(8, 30_000), any(64, 4096).by(8)] },
            Kind { name: "odd rows", sides: &[long(8, 30_000), any(33, 4000).odd()] },
            Kind { name: "long rows", sides: &[long(1, 1000), any(4096, 150_000)] },
        ],
        variants: &[""],
        draws: 6,
        run: softmax,
    },
];

impl Run<'_> {
    fn random(&self, shape: &[usize], seed: u64) -> Result<Array> {
        Array::random(self.stream.device(), shape, seed)
    }

    /// How many matrices there are in the stack, and each one's rows and columns. Four share the room of one.
    fn stack(&self) -> [usize; 3] {
        match (self.case.variant.starts_with("four"), self.sides()) {
            (true, [rows, columns]) if rows > columns => [4, rows.div_ceil(4), columns],
            (true, [rows, columns]) => [4, rows, columns.div_ceil(4)],
            (false, [rows, columns]) => [1, rows, columns],
        }
    }

    fn check_array(
        &self,
        work: impl Fn() -> Result<Array>,
        len_and_tolerance: (usize, f64),
        expected: impl Fn(usize) -> f32 + Sync + Send,
    ) -> Result<f64> {
        self.check_and_time(
            (),
            |()| work(),
            |(), found| expect(&found.to_vec()?, len_and_tolerance, expected),
        )
    }
}

fn elementwise(run: &Run) -> Result<f64> {
    let [rows, columns] = run.sides();
    let (x, exactly) = (run.random(&[rows, columns], 1)?, (rows * columns, 0.0));
    // The other array's shape, and its strides along the result's rows and columns.
    let (shape, [down, across]) = match run.case.variant.as_str() {
        "times a number" => return run.check_array(|| &x * 5.0, exactly, |i| uniform(1, i) * 5.0),
        "plus a row" => ([1, columns], [0, 1]),
        "plus a column" => ([rows, 1], [1, 0]),
        _ => ([columns, rows], [1, rows]),
    };
    let other = run.random(&shape, 2)?;
    let other = if run.case.variant.contains("transposed") { other.t() } else { other.view() };
    let expected = |i| uniform(1, i) + uniform(2, i / columns * down + i % columns * across);
    run.check_array(|| &x + &other, exactly, expected)
}

fn copy(run: &Run) -> Result<f64> {
    let [matrices, rows, columns] = run.stack();
    let x = run.random(&[matrices, rows, columns], 1)?;
    if run.case.variant == "every other column" {
        let (view, kept) = (x.slice_axis(2, 0..columns, 2)?, columns.div_ceil(2));
        let expected = |i| uniform(1, i / kept * columns + i % kept * 2);
        return run.check_array(|| view.to_owned(), (view.len(), 0.0), expected);
    }
    let (view, each) = (x.permuted_axes(&[0, 2, 1])?, rows * columns);
    let expected = |i| uniform(1, i / each * each + i % rows * columns + i % each / rows);
    run.check_array(|| view.to_owned(), (view.len(), 0.0), expected)
}

fn axis_sum(run: &Run) -> Result<f64> {
    let [matrices, rows, columns] = run.stack();
    let x = run.random(&[matrices, rows, columns], 1)?;
    let (axis, after) = if run.case.variant == "of rows" { (2, 1) } else { (1, columns) };
    let len = x.shape()[axis];
    let expected = |total: usize| {
        let first = total / after * len * after + total % after;
        (0..len).map(|i| f64::from(uniform(1, first + i * after))).sum::<f64>() as f32
    };
    run.check_array(|| x.sum_axis(axis), (x.len() / len, 2e-7), expected)
}

fn softmax(run: &Run) -> Result<f64> {
    let [rows, width] = run.sides();
    let scores = (&run.random(&[rows, width], 1)? * 8.0)?;
    let exponential = |i| f64::from(8.0 * uniform(1, i)).exp();
    let totals = made(rows, |row| (row * width..(row + 1) * width).map(exponential).sum::<f64>());
    let expected = |i| (exponential(i) / totals[i / width]) as f32;
    run.check_array(|| arrays::softmax(&scores.view()), (scores.len(), 1e-5), expected)
}
