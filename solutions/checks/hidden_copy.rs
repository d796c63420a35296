#[path = "common/matrices.rs"]
mod matrices;

use anyhow::{Context, Result};
use gpu::{Device, Stream};
use judge::{expect_copies, expect_values, random};
use matrices::product;
use ops::Shape;

type HiddenCopy = fn(&Stream, &[f32], &[f32], u32) -> gpu::Result<Vec<f32>>;

pub fn check(device: &Device, answer: HiddenCopy) -> Result<()> {
    for (n, steps) in [(2, 3), (1, 2), (31, 5), (33, 1)] {
        let (state, rule) = (random(1, n, 0.5..2.0), random(2, n * n, 0.0..2.0 / n as f32));
        let expected =
            (0..steps).fold(state.clone(), |state, _| product(&state, &rule, Shape::new(1, n, n)));
        let (actual, log) =
            device.logged(|| answer(&device.default_stream(), &state, &rule, steps));
        let check = || {
            expect_values(&expected, &actual?, 1e-4)?;
            expect_copies("device", log.uploads(), &[n, n * n])?;
            expect_copies("host", log.downloads(), &[n])
        };
        check().with_context(|| format!("with n = {n} and {steps} step(s):"))?;
    }
    Ok(())
}
