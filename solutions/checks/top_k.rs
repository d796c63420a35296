use anyhow::{Context, Result};
use course::preview;
use gpu::{Buffer, Stream};
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use judge::{LONG, Seen, Trial, expect_values, random_whole};

type TopK = fn(&Stream, &Buffer<f32>, usize) -> gpu::Result<Buffer<f32>>;

pub fn check(trial: &Trial, answer: TopK) -> Result<()> {
    let stream = &trial.default_stream();
    // The length, k, and how many different values there may be.
    let small = [
        (5, 3, 100),
        (1, 1, 100),
        (32, 32, 100),
        (33, 7, 4),
        (257, 1, 999),
        (1009, 32, 50),
        (2053, 31, 1 << 20),
        (16_411, 8, 1 << 20),
    ];
    for (len, k, values) in trial.sizes(small, (LONG, 8, 1 << 24)) {
        let shift = if len % 2 == 1 { values } else { values / 2 };
        let mut numbers: Vec<f32> =
            random_whole(1, len, 0..values).iter().map(|x| *x as f32 - shift as f32).collect();
        if len == 2053 {
            // All the largest lie together, across the end of the last whole block.
            numbers.sort_by(f32::total_cmp);
        }
        let mut expected = numbers.clone();
        expected.sort_unstable_by(|a, b| b.total_cmp(a));
        let input = stream.clone_htod(&numbers)?;
        let right = |best: Buffer<f32>, _: &Seen| {
            expect_values(&expected[..k], &stream.clone_dtoh(&best)?, 0.0)
                .with_context(|| format!("among the largest of {},", preview(&numbers)))?;
            expect_values(&numbers, &stream.clone_dtoh(&input)?, 0.0)
                .context("`numbers` was changed:")
        };
        let given = format!("{len} number(s) and k = {k}");
        trial.case(
            &given,
            || answer(stream, &input, k),
            right,
            |seen| at_most(seen, &BYTES_COPIED, 0),
        )?;
        trial.library("ops::sort", || ops::sort(stream, &input));
    }
    Ok(())
}
