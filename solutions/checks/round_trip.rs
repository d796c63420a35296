use anyhow::Result;
use gpu::Stream;
use judge::technique::copies;
use judge::{Trial, expect_values, random};
use std::ops::Range;

type RoundTrip = fn(&Stream, &[f32], Range<usize>) -> gpu::Result<Vec<f32>>;

pub fn check(trial: &Trial, answer: RoundTrip) -> Result<()> {
    for len in trial.lengths() {
        let numbers = random(1, len, -100.0..100.0);
        let wanted = len / 3..len - len / 4;
        trial.case(
            &format!("{len} number(s), of which {wanted:?} are wanted"),
            || answer(&trial.default_stream(), &numbers, wanted.clone()),
            |actual, _| expect_values(&numbers[wanted.clone()], &actual, 0.0),
            |seen| copies(seen, &[len], &[wanted.len()]),
        )?;
    }
    Ok(())
}
