use anyhow::Result;
use gpu::Arg;
use judge::technique::coalesced;
use judge::{Answer, Case, SHAPES, random};

pub fn check(answer: &Answer) -> Result<()> {
    for (rows, columns) in SHAPES {
        let matrix = random(1, rows * columns, 1.0..9.0);
        let expected: Vec<f32> =
            (0..matrix.len()).map(|i| matrix[i % rows * columns + i / rows]).collect();
        let (input, output) =
            (answer.stream.clone_htod(&matrix)?, answer.stream.alloc(matrix.len())?);
        let case = Case { columns: Some(rows), ..Case::table((rows, columns), (32, 32)) };
        let arguments =
            [Arg::slice(&input), Arg::pointer(&output), Arg::value(rows), Arg::value(columns)];
        answer.run(&case, &arguments, &output, &expected, |counters| {
            if rows.is_multiple_of(32) { coalesced(counters, 4) } else { Ok(()) }
        })?;
    }
    Ok(())
}
