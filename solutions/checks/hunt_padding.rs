#[path = "common/attending.rs"]
mod attending;

use anyhow::Result;
use attending::{blend, values};
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, random};

const SIZE: usize = 32;

/// Whether a row sees a key.
type Mask = fn(usize, usize) -> bool;

pub fn check(answer: &Answer) -> Result<()> {
    let small: [(usize, usize, &str, Mask); 8] = [
        (1, 3, "the first is masked", |_, key| key >= 1),
        (1, 3, "all are masked", |_, _| false),
        (1, 40, "the first 32 are masked", |_, key| key >= 32),
        (5, 1, "none is masked", |_, _| true),
        (5, 101, "the first 70 are masked", |_, key| key >= 70),
        (7, 131, "those from 20 to 99 are masked", |_, key| !(20..100).contains(&key)),
        (97, 97, "the first 37 and the future are masked", |row, key| (37..=row).contains(&key)),
        (0, 5, "none is masked", |_, _| true),
    ];
    let large: (_, _, _, Mask) = (8192, 256, "the first 70 are masked", |_, key| key >= 70);
    for (rows, keys, masked, sees) in answer.trial.sizes(small, large) {
        let mut scores = random(1, rows * keys, -3.0..3.0);
        for (i, score) in scores.iter_mut().enumerate() {
            let (row, key) = (i / keys, i % keys);
            let shift = [0.0, -2000.0, 900.0, -1e12][row % 4];
            *score = if sees(row, key) { *score + shift } else { f32::NEG_INFINITY };
        }
        let values = values(keys, SIZE);
        let all: Vec<usize> = (0..keys).collect();
        let output_of = |row: &[f32]| {
            let greatest = row.iter().copied().fold(f32::MIN, f32::max);
            let row: Vec<f64> = row.iter().map(|score| f64::from(score - greatest)).collect();
            blend(&row, &values, &all, SIZE)
        };
        let expected: Vec<f32> = scores.chunks(keys).flat_map(output_of).collect();

        let scores = answer.stream.clone_htod(&scores)?;
        let values = answer.stream.clone_htod(&values)?;
        let output = answer.stream.alloc(rows * SIZE)?;
        let case = Case {
            given: format!("{rows} row(s) of {keys} score(s), of which {masked}"),
            margin: 1e-3,
            columns: Some(SIZE),
            ..Case::list(32 * rows, 128)
        };
        let arguments = [Arg::slice(&scores), Arg::slice(&values), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, any)?;
    }
    Ok(())
}
