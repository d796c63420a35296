#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use gpu::Stream;
use judge::technique::{copies, works_on_the_device};
use judge::{Trial, expect_values, random};
use matrices::product;
use ops::Shape;

type HiddenCopy = fn(&Stream, &[f32], &[f32], u32) -> gpu::Result<Vec<f32>>;

pub fn check(trial: &Trial, answer: HiddenCopy) -> Result<()> {
    for (n, steps) in trial.sizes([(2, 3), (1, 2), (31, 5), (33, 1)], (2048, 20)) {
        let state = random(1, n, 0.5..2.0);
        let rule = random(2, n * n, 0.0..2.0 / n as f32);
        let expected =
            (0..steps).fold(state.clone(), |state, _| product(&state, &rule, Shape::new(1, n, n)));
        trial.case(
            &format!("n = {n} and {steps} step(s)"),
            || answer(&trial.default_stream(), &state, &rule, steps),
            |actual, _| expect_values(&expected, &actual, 1e-4),
            |seen| {
                copies(seen, &[n, n * n], &[n])?;
                works_on_the_device(seen, 4 * n * n * steps as usize)
            },
        )?;
    }
    Ok(())
}
