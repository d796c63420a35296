#[path = "common/attending.rs"]
mod attending;

use anyhow::{Context, Result};
use attending::{MARGIN, attend, log_total, score, streams_at_most};
use gpu::Arg;
use judge::technique::reads_at_most;
use judge::{Answer, Case, expect_close};

const SIZE: usize = 16;
const THREADS: usize = 64;
const KEYS: usize = 32;

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    let small = [(1, 2), (3, 1), (31, 33), (64, 64), (1091, 37), (67, 101), (5, 1009), (0, 3)];
    for (queries, keys) in answer.trial.sizes(small, (32_768, 128)) {
        let q = attending::queries(queries, SIZE);
        let k = attending::keys(keys, SIZE);
        let v = attending::values(keys, SIZE);
        let expected: Vec<f32> =
            q.chunks(SIZE).flat_map(|query| attend(query, &k, &v, 0..keys)).collect();
        let log_total_of = |query: &[f32]| {
            let scores: Vec<f64> = k.chunks(SIZE).map(|key| score(query, key)).collect();
            log_total(&scores) as f32
        };
        let expected_logs: Vec<f32> = q.chunks(SIZE).map(log_total_of).collect();

        let [q, k, v] = [stream.clone_htod(&q)?, stream.clone_htod(&k)?, stream.clone_htod(&v)?];
        let output = stream.alloc(queries * SIZE)?;
        let log_totals = stream.alloc::<f32>(queries)?;
        let case = Case {
            given: format!("{queries} row(s) of queries and {keys} of keys"),
            margin: MARGIN,
            columns: Some(SIZE),
            ..Case::list(queries, THREADS as u32)
        };
        let [q, k, v] = [&q, &k, &v].map(Arg::slice);
        let arguments = [q, k, v, Arg::pointer(&output), Arg::pointer(&log_totals)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let blocks = case.config.threads() as usize / THREADS;
            let rows_a_block = THREADS + 2 * keys.next_multiple_of(2 * KEYS);
            let advice = "have the block copy each tile to shared memory once, and correct the sums\n\
                          as the greatest score rises, so that one pass is enough";
            let numbers = blocks * rows_a_block * SIZE;
            streams_at_most(seen, numbers, advice)?;
            // That leaves out a key that all the lanes read at once. This allows each score four `exp`s.
            let scores = blocks * THREADS * keys.next_multiple_of(KEYS);
            reads_at_most(seen, numbers + 4 * scores, advice)
        })?;
        expect_close(&expected_logs, &stream.clone_dtoh(&log_totals)?, MARGIN as f32)
            .context("the output is right, but in `log_totals`,")
            .with_context(|| format!("with {case}:"))?;
    }
    Ok(())
}
