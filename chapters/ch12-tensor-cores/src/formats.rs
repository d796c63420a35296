//! Numbers with fewer bits, and what is lost with them. This needs no device.

use anyhow::Result;
use course::{Table, section};
use ops::{Shape, bf16, f16};
use products::Problem;

// ANCHOR: rounding
pub fn as_f16(x: f32) -> f32 {
    f16::from_f32(x).to_f32()
}

pub fn as_bf16(x: f32) -> f32 {
    bf16::from_f32(x).to_f32()
}

/// A `tf32` is an `f32` whose lowest 13 bits are ignored. Adding half of that first rounds it.
fn as_tf32(x: f32) -> f32 {
    f32::from_bits((x.to_bits() + (1 << 12)) >> 13 << 13)
}
// ANCHOR_END: rounding

/// A name, the bits of exponent and of fraction, and how to round to it.
type Format = (&'static str, u32, u32, fn(f32) -> f32);
const FORMATS: [Format; 4] = [
    ("f32", 8, 23, |x| x),
    ("tf32", 8, 10, as_tf32),
    ("f16", 5, 10, as_f16),
    ("bf16", 8, 7, as_bf16),
];

pub fn short_numbers() {
    section("Short numbers");
    let mut table = Table::new(&["", "exponent", "fraction", "π", "257", "100000", "1e-8"]);
    for (name, exponent, fraction, round) in FORMATS {
        let [pi, odd, large, tiny] = [std::f32::consts::PI, 257.0, 1e5, 1e-8].map(round);
        let [exponent, fraction] = [exponent, fraction].map(|bits| format!("{bits} bits"));
        table.row(&[&name, &exponent, &fraction, &pi, &odd, &large, &format!("{tiny:.2e}")]);
    }
    println!("{table}");
}

pub fn what_a_product_loses() -> Result<()> {
    section("What a product loses");
    let (side, k) = (32, 4096);
    let Problem { a, b, .. } = Problem::new(Shape::new(side, k, side).with_b_transposed(), |x| x)?;
    let mut table = Table::new(&["inputs", "added up in f32", "added up in the same format"]);
    for (name, _, _, round) in FORMATS {
        let error = |round_sum: fn(f32) -> f32| {
            let (mut wrong, mut size) = (0.0, 0.0);
            for (row, column) in
                a.chunks(k).flat_map(|row| b.chunks(k).map(move |column| (row, column)))
            {
                let pairs = || row.iter().zip(column);
                let exact: f64 = pairs().map(|(a, b)| f64::from(*a) * f64::from(*b)).sum();
                // ANCHOR: sum
                let found = pairs().fold(0.0, |sum, (a, b)| round_sum(sum + round(*a) * round(*b)));
                // ANCHOR_END: sum
                (wrong, size) = (wrong + (f64::from(found) - exact).abs(), size + exact.abs());
            }
            format!("{:.0e}", wrong / size)
        };
        table.row(&[&name, &error(|x| x), &error(round)]);
    }
    println!("The typical relative error of an element, with k = 4,096:\n{table}");
    Ok(())
}
