#[path = "common/attending.rs"]
mod attending;

use anyhow::{Context, Result, bail, ensure};
use attending::{MARGIN, attend, keys, queries, row, values};
use attention::{Inputs, Shape, tiled_into};
use course::grouped;
use gpu::{Buffer, Stream};
use judge::cost::{BYTES_COPIED, BYTES_WRITTEN};
use judge::technique::{at_most, at_most_or};
use judge::{Seen, Trial, expect_values};
use std::cell::RefCell;

type Attention = fn(
    &Stream,
    &Buffer<f32>,
    &Buffer<f32>,
    &Buffer<f32>,
    &mut Buffer<f32>,
    usize,
    usize,
) -> gpu::Result<()>;

const SIZE: usize = 64;
/// Of the case that is timed, the CPU works out only one row in so many.
const SAMPLE: usize = 251;

pub fn check(trial: &Trial, answer: Attention) -> Result<()> {
    let small = [(2, 1, 1), (1, 3, 3), (7, 40, 8), (33, 6, 2), (67, 2, 1), (384, 1, 1), (0, 2, 1)];
    for (tokens, heads, key_heads) in trial.sizes(small, (4096, 32, 8)) {
        case(trial, answer, Shape { key_heads, ..Shape::new(heads, tokens, SIZE).causal() })?;
    }
    Ok(())
}

fn case(trial: &Trial, answer: Attention, shape: Shape) -> Result<()> {
    let stream = &trial.default_stream();
    let Shape { queries: tokens, heads, key_heads, .. } = shape;
    let inputs = [
        queries(tokens * heads, SIZE),
        keys(tokens * key_heads, SIZE),
        values(tokens * key_heads, SIZE),
    ];
    let [q, k, v] = inputs.each_ref().map(|numbers| stream.clone_htod(numbers));
    let (q, k, v) = (q?, k?, v?);
    let output = RefCell::new(stream.alloc(shape.query_numbers())?);

    let run = || answer(stream, &q, &k, &v, &mut output.borrow_mut(), heads, key_heads);
    let right = |(), _: &Seen| {
        let step = if trial.is_timing() { SAMPLE } else { 1 };
        expect_output(&inputs, &stream.clone_dtoh(&*output.borrow())?, shape, step)?;
        for ((name, buffer), numbers) in [("q", &q), ("k", &k), ("v", &v)].into_iter().zip(&inputs)
        {
            expect_values(numbers, &stream.clone_dtoh(buffer)?, 0.0)
                .with_context(|| format!("`{name}` was changed:"))?;
        }
        Ok(())
    };
    let given = format!("{tokens} token(s), {heads} head(s) of queries and {key_heads} of keys");
    trial.case(&given, run, right, |seen| stores_no_scores(seen, 4 * shape.query_numbers()))?;

    let [q, k, v] = inputs.map(|numbers| stream.clone_htod(&head_by_head(&numbers, tokens)));
    let (q, k, v) = (q?, k?, v?);
    let mut output = output.into_inner();
    trial.library("attention::tiled_into", || {
        tiled_into(stream, Inputs::new(&q, &k, &v), &mut output, shape)
    });
    Ok(())
}

/// Compares one row in every `step`.
fn expect_output(
    [q, k, v]: &[Vec<f32>; 3],
    output: &[f32],
    shape: Shape,
    step: usize,
) -> Result<()> {
    let Shape { heads, key_heads, .. } = shape;
    ensure!(output.len() == q.len(), "`output` should keep its length of {}", q.len());
    for at in (0..q.len() / SIZE).step_by(step) {
        let (token, head) = (at / heads, at % heads);
        let visible = (0..=token).map(|key| key * key_heads + head / (heads / key_heads));
        let expected = attend(row(q, at, SIZE), k, v, visible);
        let actual = row(output, at, SIZE);
        let is_close = |i: &usize| f64::from((expected[*i] - actual[*i]).abs()) <= MARGIN;
        if let Some(i) = (0..SIZE).find(|i| !is_close(i)) {
            bail!(
                "for token {token}, number {i} of head {head} should be {}, but is {}",
                expected[i],
                actual[i]
            );
        }
    }
    Ok(())
}

fn stores_no_scores(seen: &Seen, output_bytes: usize) -> Result<()> {
    let advice =
        "use each score as it is made, in an online softmax, and keep the sums in registers";
    at_most(seen, &BYTES_COPIED, 0)?;
    ensure!(
        seen.held <= output_bytes as u64,
        "it allocates {} bytes, and may have as many as the output, which is {}\nhelp: {advice}",
        grouped(seen.held),
        grouped(output_bytes as u64)
    );
    at_most_or(seen, &BYTES_WRITTEN, 2 * output_bytes, advice)
}

/// The same rows, in the order that the library takes.
fn head_by_head(numbers: &[f32], tokens: usize) -> Vec<f32> {
    let heads = numbers.len() / SIZE / tokens.max(1);
    let rows = (0..heads).flat_map(|head| (0..tokens).map(move |token| token * heads + head));
    rows.flat_map(|at| row(numbers, at, SIZE)).copied().collect()
}
