use anyhow::{Context, Result};
use gpu::{Device, Stream};
use judge::{SIZES, expect_copies, expect_values, random};
use std::ops::Range;

type RoundTrip = fn(&Stream, &[f32], Range<usize>) -> gpu::Result<Vec<f32>>;

pub fn check(device: &Device, answer: RoundTrip) -> Result<()> {
    for len in SIZES {
        let (numbers, wanted) = (random(1, len, -100.0..100.0), len / 3..len - len / 4);
        let (actual, log) =
            device.logged(|| answer(&device.default_stream(), &numbers, wanted.clone()));
        let check = || {
            expect_values(&numbers[wanted.clone()], &actual?, 0.0)?;
            expect_copies("device", log.uploads(), &[len])?;
            expect_copies("host", log.downloads(), &[wanted.len()])
        };
        check()
            .with_context(|| format!("with {len} number(s), of which {wanted:?} are wanted:"))?;
    }
    Ok(())
}
