use anyhow::Result;
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, LONG, random};

pub fn check(answer: &Answer) -> Result<()> {
    for rows in answer.trial.sizes([1, 5, 33, 0, 131], LONG / 128) {
        let mut scores = random(1, 32 * rows, -4.0..4.0);
        for (row, shift) in
            scores.chunks_mut(32).zip([0.0, 1000.0, -1000.0, 3e4].into_iter().cycle())
        {
            row.iter_mut().for_each(|score| *score += shift);
            row[7] -= 0.2 * f32::abs(shift);
        }
        // One score that is far above its row's others.
        scores.iter_mut().skip(4 * 32 + 19).take(1).for_each(|score| *score += 200.0);
        let chances = |row: &[f32]| {
            let weights: Vec<f64> =
                row.iter().map(|score| f64::from(score - row[0]).exp()).collect();
            weights
                .iter()
                .map(|weight| (weight / weights.iter().sum::<f64>()) as f32)
                .collect::<Vec<_>>()
        };
        let expected: Vec<f32> = scores.chunks(32).flat_map(chances).collect();
        let (scores, output) =
            (answer.stream.clone_htod(&scores)?, answer.stream.alloc(32 * rows)?);
        let case = Case {
            given: format!("{rows} row(s)"),
            tolerance: 1e-4,
            columns: Some(32),
            ..Case::list(32 * rows, 96)
        };
        answer.run(
            &case,
            &[Arg::slice(&scores), Arg::pointer(&output)],
            &output,
            &expected,
            any,
        )?;
    }
    Ok(())
}
