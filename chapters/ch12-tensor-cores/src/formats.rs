//! Numbers with fewer bits, and what is lost with them. This needs no device.

use anyhow::Result;
use course::{Table, section};
use ops::{Shape, bf16, f16};
use products::Problem;

// ANCHOR: rounding
/// The nearest number to `x` that an `f16` can hold.
pub fn as_f16(x: f32) -> f32 {
    f16::from_f32(x).to_f32()
}

/// The nearest number to `x` that a `bf16` can hold.
pub fn as_bf16(x: f32) -> f32 {
    bf16::from_f32(x).to_f32()
}

/// The nearest `tf32`, which is an `f32` whose lowest bits are ignored.
fn as_tf32(x: f32) -> f32 {
    const IGNORED_BITS: u32 = 13;
    // Add half of the last place that is kept, so that cutting off the rest rounds to the nearest.
    let half_a_place = 1 << (IGNORED_BITS - 1);
    let kept = (x.to_bits() + half_a_place) >> IGNORED_BITS;
    f32::from_bits(kept << IGNORED_BITS)
}
// ANCHOR_END: rounding

/// A name, the bits of exponent and of mantissa, and how to round to it.
type Format = (&'static str, u32, u32, fn(f32) -> f32);
const FORMATS: [Format; 4] = [
    ("f32", 8, 23, |x| x),
    ("tf32", 8, 10, as_tf32),
    ("f16", 5, 10, as_f16),
    ("bf16", 8, 7, as_bf16),
];

/// Prints what each format makes of four numbers.
pub fn short_numbers() {
    section("Short numbers");
    let mut table = Table::new(&["", "exponent", "mantissa", "π", "257", "100000", "1e-8"]);
    for (name, exponent, mantissa, round) in FORMATS {
        let [pi, odd, large, tiny] = [std::f32::consts::PI, 257.0, 1e5, 1e-8].map(round);
        let [exponent, mantissa] = [exponent, mantissa].map(|bits| format!("{bits} bits"));
        table.row(&[&name, &exponent, &mantissa, &pi, &odd, &large, &format!("{tiny:.2e}")]);
    }
    println!("{table}");
}

// ANCHOR: sum
/// One element of a product. `round_input` and `round_sum` each round to some format.
fn element(
    row: &[f32],
    column: &[f32],
    round_input: fn(f32) -> f32,
    round_sum: fn(f32) -> f32,
) -> f32 {
    let mut accumulator = 0.0;
    for i in 0..row.len() {
        let product = round_input(row[i]) * round_input(column[i]);
        accumulator = round_sum(accumulator + product);
    }
    accumulator
}
// ANCHOR_END: sum

/// Prints the error of a product in each format, with a long accumulator and with a short one.
pub fn what_a_product_loses() -> Result<()> {
    section("What a product loses");
    let side = 32;
    let k = 4096;
    let Problem { a, b, .. } = Problem::new(Shape::new(side, k, side).with_b_transposed(), |x| x)?;
    let mut table = Table::new(&["inputs", "added up in f32", "added up in the same format"]);
    for (name, _, _, round) in FORMATS {
        let error = |round_sum: fn(f32) -> f32| {
            let mut wrong = 0.0;
            let mut size = 0.0;
            for row in a.chunks(k) {
                for column in b.chunks(k) {
                    let pairs = row.iter().zip(column);
                    let exact: f64 = pairs.map(|(a, b)| f64::from(*a) * f64::from(*b)).sum();
                    let found = element(row, column, round, round_sum);
                    wrong += (f64::from(found) - exact).abs();
                    size += exact.abs();
                }
            }
            format!("{:.0e}", wrong / size)
        };
        table.row(&[&name, &error(|x| x), &error(round)]);
    }
    println!("The typical relative error of an element, with k = 4,096:\n{table}");
    Ok(())
}
