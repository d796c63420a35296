//! Each operation against ndarray, on seeded random shapes and views.

use anyhow::Result;
use arrays::{Array, ArrayView, truncated_svd};
use gpu::{Device, DeviceId};
use ndarray::{Array2, ArrayD, ArrayViewD, Axis, Ix2, Slice};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use testing::{Suite, expect_text};

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    add(&mut suite);
    suite.run()
}

fn add(suite: &mut Suite) {
    suite.on_both("arithmetic_on_views", |device| {
        check((operand(), any::<u8>()), |case| arithmetic(device, case))
    });
    suite.on_both("sums_and_sorts_of_views", |device| {
        check(operand(), |case| sums_and_sorts(device, case))
    });
    suite.on_both("products_of_views", |device| {
        check((0..40usize, 0..40usize, 0..70usize, any::<[bool; 2]>()), |case| {
            products(device, case)
        })
    });
    suite.on_both("views_that_fill_blocks_and_tiles", large_views);
    suite.on_both("softmax_of_rows_of_each_kind", softmax_rows);
    suite.on_both("constructors_and_long_axes", constructors);
    suite.on_both("svd_finds_known_strengths", svd);
    suite.on_sim("mismatches_name_both_sides", refusals);
}

fn check<S: Strategy>(strategy: S, test: impl Fn(S::Value) -> Result<()>) -> Result<()> {
    let config = Config { cases: 96, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome =
        runner.run(&strategy, |case| test(case).map_err(|e| TestCaseError::fail(format!("{e:#}"))));
    outcome.map_err(|error| anyhow::anyhow!("{error}"))
}

/// A shape, and a view of it: where the last axis starts, its step, and whether it is transposed.
type Operand = (Vec<usize>, (usize, usize, bool), u64);

fn operand() -> impl Strategy<Value = Operand> {
    let side = prop_oneof![1 => Just(0), 3 => Just(1), 8 => 2..8usize];
    let shape =
        prop_oneof![prop::collection::vec(side, 0..=4), prop::collection::vec(30..70usize, 2)];
    let view = prop_oneof![Just((0, 1, false)), (0..5usize, 1..3usize, any::<bool>())];
    (shape, view, any::<u64>())
}

/// Quarters, which add up exactly. Some arrays have a NaN, an infinity or both zeros among them.
fn numbers(shape: &[usize], seed: u64) -> ArrayD<f32> {
    let mut all = (0..).map(|i| match (64.0 * ops::uniform(seed, i)) as usize {
        rare @ 0..3 if seed.is_multiple_of(3) => [f32::NAN, f32::INFINITY, -0.0][rare],
        whole => (whole as f32 - 32.0) / 4.0,
    });
    ArrayD::from_shape_simple_fn(shape, || all.next().unwrap_or(0.0))
}

fn with_views(
    device: &Device,
    (shape, (start, step, is_turned), seed): Operand,
    test: impl FnOnce(ArrayViewD<f32>, ArrayView) -> Result<()>,
) -> Result<()> {
    let on_cpu = numbers(&shape, seed);
    let on_device = Array::from_ndarray(device, &on_cpu)?;
    let Some(&side) = shape.last() else { return test(on_cpu.view(), on_device.view()) };
    let (axis, range) = (shape.len() - 1, start.min(side)..side);
    let ours = on_device.slice_axis(axis, range.clone(), step)?;
    let theirs = on_cpu.slice_axis(Axis(axis), Slice::from(range).step_by(step as isize));
    if is_turned { test(theirs.t(), ours.t()) } else { test(theirs, ours) }
}

fn same(expected: ArrayD<f32>, found: Result<Array>) -> Result<()> {
    let found = found?.to_ndarray()?;
    let is_equal = |(a, b): (&f32, &f32)| a == b || (a.is_nan() && b.is_nan());
    anyhow::ensure!(
        expected.shape() == found.shape() && expected.iter().zip(&found).all(is_equal),
        "{expected} but {found}"
    );
    Ok(())
}

fn large_views(device: &Device) -> Result<()> {
    // Every order of four axes, from a view that has gaps and does not start at the start.
    let x = numbers(&[2, 35, 3, 41], 3);
    let a = Array::from_ndarray(device, &x)?;
    let (x, a) = (x.slice_axis(Axis(3), Slice::from(1..40)), a.slice_axis(3, 1..40, 1)?);
    let orders = (0..256usize).map(|digits| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
    for axes in orders.filter(|axes| (0..4).all(|axis| axes.contains(&axis))) {
        same(x.view().permuted_axes(&axes[..]).to_owned(), a.permuted_axes(&axes)?.to_owned())?;
    }
    // Rows of whole quads, which start at a quad or do not, beside a row and beside a column.
    let x = numbers(&[3, 30, 48], 4);
    let a = Array::from_ndarray(device, &x)?;
    for start in [0, 2, 4] {
        let x = x.slice_axis(Axis(2), Slice::from(start..start + 40));
        let a = a.slice_axis(2, start..start + 40, 1)?;
        for y in [numbers(&[40], 5), numbers(&[30, 1], 7), numbers(&[3, 1, 40], 8)] {
            same(&x - &y, &a - &Array::from_ndarray(device, &y)?)?;
        }
    }
    Ok(())
}

fn softmax_rows(device: &Device) -> Result<()> {
    for (rows, width) in [(0, 3), (70, 1), (37, 10), (3, 700), (130, 70), (2, 5000), (2, 17_001)] {
        // Masked scores come first, as they may in attention.
        let score = |i: usize| {
            if i % width < width / 3 { f32::NEG_INFINITY } else { 20.0 * ops::uniform(1, i as u64) }
        };
        let scores: Vec<f32> = (0..rows * width).map(score).collect();
        let found = arrays::softmax(&Array::from_slice(device, &[rows, width], &scores)?.view())?
            .to_vec()?;
        for (scores, found) in scores.chunks(width).zip(found.chunks(width)) {
            let total: f64 = scores.iter().map(|score| f64::from(*score).exp()).sum();
            for (score, found) in scores.iter().zip(found) {
                let expected = f64::from(*score).exp() / total;
                assert!((f64::from(*found) - expected).abs() <= 3e-6 * expected, "{rows}×{width}");
            }
        }
    }
    Ok(())
}

fn arithmetic(device: &Device, (operand, squeezed): (Operand, u8)) -> Result<()> {
    with_views(device, operand, |x, a| {
        // The other operand lacks a leading axis or none, and has 1 for some of the rest.
        let sides = x.shape().iter().enumerate().skip(usize::from(squeezed) >> 7);
        let shape: Vec<_> =
            sides.map(|(axis, side)| if squeezed >> axis & 3 == 0 { 1 } else { *side }).collect();
        let y = numbers(&shape, squeezed.into());
        let b = Array::from_ndarray(device, &y)?;
        same(&x + &y, &a + &b).and(same(&y - &x, &b - &a))?;
        same(&x * &y, &a * &b).and(same(&x / &y, &a / &b))?;
        same((&x + 1.5 - 0.1) * 0.3 / 7.0, &(&(&(&a + 1.5)? - 0.1)? * 0.3)? / 7.0)?;
        same(x.sqrt(), a.sqrt())?;
        let mut own = a.to_owned()?;
        own.add_in_place(&b)
            .and(own.mul_in_place(&b))
            .and(own.sub_in_place(&a))
            .and(own.div_in_place(&b))?;
        own.add_number_in_place(1.0)
            .and(own.mul_number_in_place(3.0))
            .and(own.sub_number_in_place(0.5))
            .and(own.div_number_in_place(7.0))?;
        same(((((&x + &y) * &y - &x) / &y + 1.0) * 3.0 - 0.5) / 7.0, Ok(own))
    })
}

fn sums_and_sorts(device: &Device, operand: Operand) -> Result<()> {
    with_views(device, operand, |x, a| {
        for axis in 0..x.ndim() {
            let (sums, side) = (x.sum_axis(Axis(axis)), x.shape()[axis] as f32);
            same(&sums / side, a.mean_axis(axis)).and(same(sums, a.sum_axis(axis)))?;
        }
        let (expected, found) = (f64::from(x.sum()), a.sum()?);
        anyhow::ensure!(expected == found || (expected.is_nan() && found.is_nan()));
        let mut sorted: Vec<f32> = x.iter().copied().collect();
        sorted.sort_by(f32::total_cmp);
        same(ndarray::Array::from(sorted).into_dyn(), a.sorted())
    })
}

fn products(device: &Device, (m, k, n, turned): (usize, usize, usize, [bool; 2])) -> Result<()> {
    let stored = |rows, columns, is_turned| {
        if is_turned { vec![columns, rows] } else { vec![rows, columns] }
    };
    with_views(device, (stored(m, k, turned[0]), (0, 1, turned[0]), 1), |x, a| {
        with_views(device, (stored(k, n, turned[1]), (0, 1, turned[1]), 2), |y, b| {
            same(
                x.into_dimensionality::<Ix2>()?.dot(&y.into_dimensionality::<Ix2>()?).into_dyn(),
                a.dot(&b),
            )
        })
    })
}

fn constructors(device: &Device) -> Result<()> {
    for len in [0, 1, 2, 33, 1025] {
        same(
            ndarray::Array::linspace(-1.0, 2.5, len).into_dyn(),
            Array::linspace(device, -1.0, 2.5, len),
        )?;
        same(ndarray::Array::range(0.0, len as f32, 1.0).into_dyn(), Array::arange(device, len))?;
        same(
            ArrayD::from_elem(vec![len, 2], f32::INFINITY),
            Array::full(device, &[len, 2], f32::INFINITY),
        )?;
    }
    for (shape, axis) in [([70_001, 1], 0), ([3, 20_011], 1), ([9001, 3], 0)] {
        let x = numbers(&shape, 1);
        same(x.sum_axis(Axis(axis)), Array::from_ndarray(device, &x)?.sum_axis(axis))?;
    }
    Ok(())
}

/// Cosines of different frequencies are at right angles, so their strengths are the singular values.
fn svd(device: &Device) -> Result<()> {
    let wave = |len: usize, k: usize, i: usize| {
        (2.0 / len as f32).sqrt()
            * (std::f32::consts::PI * (k + 1) as f32 * (i as f32 + 0.5) / len as f32).cos()
    };
    let strengths = [9.0, 5.0, 2.0, 1.0];
    let element = |(i, j)| (0..4).map(|k| strengths[k] * wave(33, k, i) * wave(47, k, j)).sum();
    let matrix = Array::from_ndarray(device, &Array2::from_shape_fn((33, 47), element))?;
    let found = truncated_svd(&matrix, 3)?;
    assert_eq!(course::first_mismatch(&strengths[..3], &found.strengths, 1e-3), None);
    let rest = (&found.left.dot(&found.right)? - &matrix)?;
    assert!(((&rest * &rest)?.sum()? - 1.0).abs() < 1e-2, "what is left is the fourth pattern");
    assert_eq!(truncated_svd(&Array::zeros(device, &[2, 3])?, 2)?.strengths, [0.0, 0.0]);
    Ok(())
}

fn refusals(device: &Device) -> Result<()> {
    let (mut a, row) = (Array::ones(device, &[2, 3])?, Array::ones(device, &[4])?);
    let elsewhere = Array::ones(&Device::open(DeviceId::Sim(2))?, &[3, 3])?;
    let cases: [(Result<()>, &str); 11] = [
        ((&a + &row).map(drop), "[2, 3] and [4] do not broadcast"),
        (
            a.add_in_place(&Array::ones(device, &[5, 2, 3])?),
            "[5, 2, 3] does not broadcast to [2, 3]",
        ),
        (a.dot(&elsewhere).map(drop), "on sim:0 and the other on sim:2"),
        (a.dot(&a).map(drop), "[2, 3] times [2, 3] has no product"),
        (a.sum_axis(2).map(drop), "has no axis 2"),
        (a.slice_axis(1, 2..4, 1).map(drop), "2..4 by 1 is not within an axis of 3"),
        (a.t().reshape(&[6]).map(drop), "call `to_owned` first"),
        (a.view().reshape(&[4]).map(drop), "[2, 3] cannot become [4]"),
        (Array::ones(device, &[1 << 31, 1 << 31, 8]).map(drop), "past the limit"),
        (Array::ones(device, &[1 << 30]).map(drop), "4.3 GB does not fit on sim:0, which has"),
        (truncated_svd(&a, 3).map(drop), "must be from 1 to 2"),
    ];
    cases.into_iter().try_for_each(|(result, words)| {
        expect_text(&result.err().map(|e| e.to_string()).unwrap_or_default(), &[words])
    })
}
