//! Cases that are small enough to check with a pencil.

use anyhow::{Result, bail};
use attention::reference::{self, mismatch, widened};
use attention::{Inputs, Norm, Shape, a_block_a_row};
use course::{Table, section};
use gpu::Stream;
use kernels::softmax_passes;

fn check(expected: &[f64], found: &[f32]) -> Result<()> {
    match mismatch(expected, found, 1e-5) {
        Some(mismatch) => bail!("the device does not agree with the CPU: {mismatch}"),
        None => Ok(()),
    }
}

/// Prints a row of `numbers` for each label.
fn print_rows(title: &str, labels: &[&str], numbers: &[f32]) {
    println!("{title}:");
    for (label, row) in labels.iter().zip(numbers.chunks(numbers.len() / labels.len())) {
        let cells: String = row.iter().map(|number| format!("{number:8.3}")).collect();
        println!("  {label:<12}{cells}");
    }
}

/// Follows the running greatest and total along four scores.
pub fn online_softmax(stream: &Stream) -> Result<()> {
    section("An online softmax");
    let scores = [1.0f32, 3.0, 2.0, 4.0];
    let mut table = Table::new(&["score", "greatest", "correction", "weight", "total"]);
    // ANCHOR: online
    let mut greatest = f32::MIN;
    let mut total = 0.0;
    for score in scores {
        let correction = (greatest - greatest.max(score)).exp();
        greatest = greatest.max(score);
        let weight = (score - greatest).exp();
        total = total * correction + weight;
        // ANCHOR_END: online
        table.text_row(
            [score, greatest, correction, weight, total].map(|x| format!("{x:.3}")).into(),
        );
    }
    println!("{table}");

    let (input, mut output) = (stream.clone_htod(&scores)?, stream.alloc(4)?);
    // SAFETY: there is a block for the one row, and room for it.
    unsafe { softmax_passes::two_passes(stream, a_block_a_row(1, 4), &input, 4, &mut output)? };
    let found = stream.clone_dtoh(&output)?;
    print_rows("The device's probabilities", &["two passes"], &found);
    check(&scores.map(|score| f64::from((score - greatest).exp() / total)), &found)
}

const ROW: [f32; 4] = [1.0, 2.0, 3.0, 6.0];
const EPSILON: f32 = 1e-5;

/// Both norms of one row, of that row made larger, and of that row moved.
pub fn norms(stream: &Stream) -> Result<()> {
    section("Two norms");
    let labels = ["x", "10 times x", "x plus 10"];
    let rows = [ROW, ROW.map(|x| 10.0 * x), ROW.map(|x| x + 10.0)];
    let (x, mut y) = (stream.clone_htod(rows.as_flattened())?, stream.alloc(12)?);
    let (gain, bias) = (stream.clone_htod(&[1.0; 4])?, stream.alloc_zeros(4)?);
    print_rows("The rows", &labels, rows.as_flattened());
    for (title, norm) in [("After layer norm", Norm::Layer), ("After RMS norm", Norm::Rms)] {
        match norm {
            Norm::Layer => attention::layer_norm_into(stream, &x, (&gain, &bias), EPSILON, &mut y)?,
            Norm::Rms => attention::rms_norm_into(stream, &x, &gain, EPSILON, &mut y)?,
        }
        let found = stream.clone_dtoh(&y)?;
        print_rows(title, &labels, &found);
        check(
            &rows.map(|row| reference::normal(norm, &widened(&row), EPSILON.into())).concat(),
            &found,
        )?;
    }
    Ok(())
}

/// Checks the backward kernels against the slope that a small step shows.
pub fn backward(stream: &Stream) -> Result<()> {
    const STEP: f64 = 1e-4;
    section("The backward pass");
    println!("With x = {ROW:?}, gains of 1, and the first output as the loss:");
    let (x, gain) = (stream.clone_htod(&ROW)?, stream.clone_htod(&[1.0; 4])?);
    let dy = stream.clone_htod(&[1.0, 0.0, 0.0, 0.0])?;
    for (title, norm) in [("Layer norm's dx", Norm::Layer), ("RMS norm's dx", Norm::Rms)] {
        // ANCHOR: slopes
        let loss = |column: usize, step: f64| {
            let mut moved = widened(&ROW);
            moved[column] += step;
            reference::normal(norm, &moved, EPSILON.into())[0]
        };
        let slopes = [0, 1, 2, 3].map(|i| (loss(i, STEP) - loss(i, -STEP)) / (2.0 * STEP));
        let gradients = norm.backward(stream, &x, &gain, EPSILON, &dy)?;
        // ANCHOR_END: slopes
        let found = stream.clone_dtoh(&gradients.x)?;
        print_rows(
            title,
            &["kernel", "small steps"],
            &[&found[..], &slopes.map(|slope| slope as f32)].concat(),
        );
        check(&slopes, &found)?;
    }
    Ok(())
}

// ANCHOR: tokens
const TOKENS: [&str; 4] = ["the", "cat", "licked", "it"];
/// What each token looks for. The columns stand for a noun, a verb, an article and a pronoun.
const QUERIES: [[f32; 4]; 4] =
    [[0.0, 0.0, 0.0, 0.0], [0.0, 2.0, 2.0, 0.0], [2.0, 0.0, 0.0, 2.0], [4.0, 0.0, 0.0, 0.0]];
/// What each is.
const KEYS: [[f32; 4]; 4] =
    [[0.0, 0.0, 2.0, 0.0], [2.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0], [0.0, 0.0, 0.0, 2.0]];
/// What each hands over.
const VALUES: [[f32; 4]; 4] =
    [[0.0, 0.0, 0.0, 1.0], [10.0, 4.0, 0.0, 0.0], [0.0, 0.0, 8.0, 0.0], [1.0, 0.0, 0.0, 1.0]];
// ANCHOR_END: tokens

/// The probabilities and the output, for the last `queries` tokens and the first `keys`.
fn attend(stream: &Stream, queries: usize, keys: usize, is_causal: bool) -> Result<[Vec<f32>; 2]> {
    let shape = Shape { queries, keys, is_causal, ..Shape::new(1, 4, 4) };
    let numbers =
        [&QUERIES[4 - queries..], &KEYS[..keys], &VALUES[..keys]].map(<[_]>::as_flattened);
    let [q, k, v] = numbers.map(|numbers| stream.clone_htod(numbers));
    let (q, k, v) = (q?, k?, v?);
    let (mut probabilities, mut output) =
        (stream.alloc(queries * keys)?, stream.alloc(queries * 4)?);
    attention::probabilities_into(stream, Inputs::new(&q, &k, &v), &mut probabilities, shape)?;
    attention::stored_into(stream, Inputs::new(&q, &k, &v), &mut output, shape)?;
    let found = stream.clone_dtoh(&output)?;
    for (query, row) in found.chunks(4).enumerate() {
        check(&reference::attention(numbers, shape, 0, query), row)?;
    }
    Ok([stream.clone_dtoh(&probabilities)?, found])
}

/// Every step of attention, on four tokens.
pub fn four_tokens(stream: &Stream) -> Result<()> {
    section("Four tokens");
    let score =
        |query: &[f32; 4], key: &[f32; 4]| (0..4).map(|i| query[i] * key[i]).sum::<f32>() / 2.0;
    let scores = QUERIES.map(|query| KEYS.map(|key| score(&query, &key)));
    let [probabilities, output] = attend(stream, 4, 4, false)?;
    print_rows(
        "The scores, with a row for each query and a column for each key",
        &TOKENS,
        scores.as_flattened(),
    );
    print_rows("The probabilities", &TOKENS, &probabilities);
    print_rows("The output", &TOKENS, &output);
    Ok(())
}

/// The same under a causal mask, and with too few keys for every query to see one.
pub fn masks(stream: &Stream) -> Result<()> {
    section("A causal mask");
    print_rows("The probabilities", &TOKENS, &attend(stream, 4, 4, true)?[0]);
    print_rows("With only the last two queries", &TOKENS[2..], &attend(stream, 2, 4, true)?[0]);
    print_rows("With only the first three keys", &TOKENS, &attend(stream, 4, 3, true)?[0]);
    Ok(())
}
