//! One case of the dot product, and its bounds on the counters.

use anyhow::Result;
use gpu::Arg;
use judge::cost::{ATOMICS, LOADS};
use judge::technique::{at_most_or, by_whole_warps};
use judge::{Answer, Case, random_whole};

/// Tries two lists of `len` numbers, in the launch that `case` has.
pub fn check(answer: &Answer, len: usize, case: Case) -> Result<()> {
    let stream = &answer.stream;
    // Small whole numbers add up exactly, in any order, until the total outgrows 24 bits.
    let [a, b] = [1, 2]
        .map(|seed| random_whole(seed, len, 1..30).iter().map(|x| *x as f32).collect::<Vec<_>>());
    let expected = a.iter().zip(&b).fold(0.0, |sum, (a, b)| sum + f64::from(a * b)) as f32;
    let a = stream.clone_htod(&a)?;
    let b = stream.clone_htod(&b)?;
    let total = stream.alloc_zeros(1)?;
    let tolerance = if expected < 16e6 { 0.0 } else { 1e-3 };
    let case = Case { tolerance, ..case };
    let arguments = [&a, &b, &total].map(Arg::slice);
    answer.run(&case, &arguments, &total, &[expected], |seen| {
        let advice = "add up within the block, and let one of its threads hand in the sum";
        at_most_or(seen, &ATOMICS, case.config.grid_dim.count() as usize, advice)?;
        by_whole_warps(seen, &LOADS, 2 * len)
    })
}
