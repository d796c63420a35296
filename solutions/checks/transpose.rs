use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::{by_whole_warps, coalesced, through_shared_memory};
use judge::{Answer, Case, random};

pub fn check(answer: &Answer) -> Result<()> {
    for (rows, columns) in answer.shapes() {
        let matrix = random(1, rows * columns, 1.0..9.0);
        let expected: Vec<f32> =
            (0..matrix.len()).map(|i| matrix[i % rows * columns + i / rows]).collect();
        let (input, output) =
            (answer.stream.clone_htod(&matrix)?, answer.stream.alloc(matrix.len())?);
        let case = Case { columns: Some(rows), ..Case::table((rows, columns), (32, 32)) };
        let arguments =
            [Arg::slice(&input), Arg::pointer(&output), Arg::value(rows), Arg::value(columns)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            if rows.is_multiple_of(32) {
                coalesced(seen, 4)?;
            }
            through_shared_memory(seen, matrix.len())?;
            by_whole_warps(seen, &STORES, matrix.len())
        })?;
        let mut theirs = answer.stream.alloc(matrix.len())?;
        answer.trial.library("ops::transpose_into", || {
            ops::transpose_into(&answer.stream, &input, &mut theirs, (rows, columns))
        });
    }
    Ok(())
}
