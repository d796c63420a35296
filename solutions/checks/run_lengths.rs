use anyhow::{Context, Result};
use course::preview;
use gpu::{Buffer, SimOptions, Stream};
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use judge::{LONG, Seen, Trial, expect_values, random_whole};

type Runs = (Buffer<u32>, Buffer<u32>);

/// A block of totals, each of a block of numbers, is not enough for so many.
const PAST_TWO_LEVELS: usize = 1024 * 1024 + 3001;

pub fn check(trial: &Trial, answer: fn(&Stream, &Buffer<u32>) -> gpu::Result<Runs>) -> Result<()> {
    let stream = &trial.default_stream();
    let small = [
        (7, 3),
        (1, 1),
        (33, 4),
        (256, 1),
        (257, 9),
        (1009, 2000),
        (0, 1),
        (4099, 1),
        (16_411, 6),
        (PAST_TWO_LEVELS, 900),
    ];
    for (len, longest) in trial.sizes(small, (LONG, 6)) {
        // With its checks on, the simulator would take too long over the last case.
        trial
            .set_sim_options(SimOptions { checks: len < PAST_TWO_LEVELS, ..SimOptions::default() });
        let numbers = with_runs(len, longest);
        let runs = numbers.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32));
        let (values, lengths): (Vec<u32>, Vec<u32>) = runs.unzip();
        let input = stream.clone_htod(&numbers)?;
        let right = |(found_values, found_lengths): Runs, _: &Seen| {
            expect_values(&values, &stream.clone_dtoh(&found_values)?, 0.0)
                .with_context(|| format!("in the values of {},", preview(&numbers)))?;
            expect_values(&lengths, &stream.clone_dtoh(&found_lengths)?, 0.0)
                .with_context(|| format!("in the lengths of {},", preview(&numbers)))
        };
        let given = format!("{len} number(s) in runs of up to {longest}");
        trial.case(
            &given,
            || answer(stream, &input),
            right,
            |seen| at_most(seen, &BYTES_COPIED, 64),
        )?;
    }
    Ok(())
}

/// Runs of up to `longest`, whose few values come round again and again. The first is 0.
fn with_runs(len: usize, longest: u32) -> Vec<u32> {
    let enough_runs = 4 * len / longest as usize + 8;
    let steps = random_whole(1, enough_runs, 1..5);
    let lengths = random_whole(2, enough_runs, 1..longest + 1);
    let values = steps
        .into_iter()
        .scan(0, |value, step| Some(std::mem::replace(value, (*value + step) % 5)));
    let runs =
        values.zip(lengths).flat_map(|(value, length)| std::iter::repeat_n(value, length as usize));
    runs.take(len).collect()
}
