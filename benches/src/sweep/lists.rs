//! The rest of `ops`.

use super::draw::{Kind, any, long};
use super::{Operation, Run, expect, made, uniform};
use anyhow::Result;
use ops::random_uniform;
use rayon::prelude::*;

const LENGTHS: &[Kind] = &[
    Kind { name: "round", sides: &[long(256, 150_000_000).by(256)] },
    Kind { name: "odd", sides: &[long(100, 150_000_000).odd()] },
];
/// How keys are spread: see [`key`].
pub const SPREADS: &[&str] = &["few keys", "many keys", "skewed keys"];

pub const MATRICES: &[Kind] = &[
    Kind { name: "square", sides: &[long(16, 12_000).by(8); 2] },
    Kind { name: "odd", sides: &[long(15, 12_000).odd(); 2] },
    Kind { name: "tall", sides: &[long(1000, 2_000_000), any(2, 64)] },
    Kind { name: "wide", sides: &[any(2, 64), long(1000, 2_000_000)] },
];

const fn of_a_list(name: &'static str, run: fn(&Run) -> Result<f64>) -> Operation {
    Operation { name, kinds: LENGTHS, variants: &[""], draws: 12, run }
}

pub const ALL: &[Operation] = &[
    of_a_list("add", add),
    of_a_list("random numbers", random),
    of_a_list("sum", sum),
    of_a_list("scan", scan),
    Operation { variants: SPREADS, draws: 4, ..of_a_list("histogram", histogram) },
    Operation { variants: SPREADS, draws: 4, ..of_a_list("sort", sort) },
    Operation { name: "transpose", kinds: MATRICES, variants: &[""], draws: 6, run: transpose },
];

/// Key `i`, below `many`: one of ten, any at all, or with each doubling as likely as another.
pub fn key(spread: &str, many: usize, i: usize) -> usize {
    let fraction = f64::from(uniform(1, i));
    match spread {
        "few keys" => (fraction * many.min(10) as f64) as usize,
        "many keys" => (fraction * many as f64) as usize,
        _ => (many as f64).powf(fraction) as usize - 1,
    }
}

fn add(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    let (a, b) = (random_uniform(stream, 1, len)?, random_uniform(stream, 2, len)?);
    run.check_and_time(
        stream.alloc_zeros(len)?,
        |sums| ops::add_into(stream, &a, &b, sums),
        |sums, ()| expect(&stream.clone_dtoh(sums)?, (len, 0.0), |i| uniform(1, i) + uniform(2, i)),
    )
}

fn random(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    run.check_and_time(
        stream.alloc_zeros(len)?,
        |numbers| ops::fill_uniform(stream, 1, numbers),
        |numbers, ()| expect(&stream.clone_dtoh(numbers)?, (len, 0.0), |i| uniform(1, i)),
    )
}

fn sum(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    let (numbers, mut summer) = (random_uniform(stream, 1, len)?, ops::Summer::new(stream)?);
    let expected: f64 = (0..len).into_par_iter().map(|i| f64::from(uniform(1, i))).sum();
    run.check_and_time(
        stream.alloc_zeros(1)?,
        |total| summer.sum_into(&numbers, total),
        |total, ()| expect(&stream.clone_dtoh(total)?, (1, 1e-12), |_| expected),
    )
}

fn scan(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    let numbers = made(len, |i| key("many keys", 100, i) as u32);
    let (input, mut scanner) = (stream.clone_htod(&numbers)?, ops::Scanner::new(stream, len)?);
    run.check_and_time(
        stream.alloc_zeros(len)?,
        |sums| scanner.scan_into(&input, sums),
        |sums, ()| {
            let sums = stream.clone_dtoh(sums)?;
            let after = |i: usize| sums[i].wrapping_add(numbers[i]);
            expect(&sums, (len, 0.0), |i| i.checked_sub(1).map_or(0, after))
        },
    )
}

fn histogram(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    let bytes = made(len, |i| key(&run.case.variant, 256, i) as u8);
    let mut expected = [0u32; 256];
    for byte in &bytes {
        expected[usize::from(*byte)] += 1;
    }
    let input = stream.clone_htod(&bytes)?;
    run.check_and_time(
        stream.alloc_zeros(256)?,
        |counts| ops::histogram_into(stream, &input, counts),
        |counts, ()| expect(&stream.clone_dtoh(counts)?, (256, 0.0), |bin| expected[bin]),
    )
}

fn sort(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    let mut keys = made(len, |i| key(&run.case.variant, 1 << 24, i) as f32 / 3.0 - 1.0);
    let (input, mut sorter) = (stream.clone_htod(&keys)?, ops::Sorter::new(stream, len)?);
    keys.par_sort_unstable_by(f32::total_cmp);
    run.check_and_time(
        stream.alloc_zeros(len)?,
        |sorted| sorter.sort_into(&input, sorted),
        |sorted, ()| expect(&stream.clone_dtoh(sorted)?, (len, 0.0), |i| keys[i]),
    )
}

fn transpose(run: &Run) -> Result<f64> {
    let (stream, [rows, columns]) = (run.stream, run.sides());
    let input = random_uniform(stream, 1, rows * columns)?;
    let expected = |i| uniform(1, i % rows * columns + i / rows);
    run.check_and_time(
        stream.alloc_zeros(input.len())?,
        |output| ops::transpose_into(stream, &input, output, (rows, columns)),
        |output, ()| expect(&stream.clone_dtoh(output)?, (input.len(), 0.0), expected),
    )
}
