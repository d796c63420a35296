#[path = "common/sectors.rs"]
mod sectors;

use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::{by_whole_warps, coalesced};
use judge::{Answer, Case, random};
use sectors::sectors;

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    for (rows, columns) in answer.shapes() {
        let (matrix, scales) = (random(1, rows * columns, 1.0..9.0), random(2, columns, 1.0..9.0));
        let expected: Vec<f32> =
            matrix.iter().zip(scales.iter().cycle()).map(|(x, s)| x * s).collect();
        let (input, scales) = (stream.clone_htod(&matrix)?, stream.clone_htod(&scales)?);
        let output = stream.alloc(matrix.len())?;
        let config = Case::list(matrix.len(), 256).config;
        let case = Case { config, ..Case::table((rows, columns), (1, 1)) };
        let arguments =
            [Arg::slice(&input), Arg::slice(&scales), Arg::pointer(&output), Arg::value(rows)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            coalesced(seen, sectors(columns))?;
            by_whole_warps(seen, &STORES, matrix.len())
        })?;
    }
    Ok(())
}
