use anyhow::{Result, ensure};
use gpu::{Arg, LaunchConfig};
use judge::technique::coalesced;
use judge::{Answer, Case, SHAPES, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for (rows, columns) in SHAPES.into_iter().chain([(3, 1024), (2, 0)]) {
        let matrix = random_whole(1, rows * columns, 1..1000);
        let expected: Vec<u32> =
            (0..rows).map(|row| matrix[row * columns..][..columns].iter().sum()).collect();
        let (input, output) = (answer.stream.clone_htod(&matrix)?, answer.stream.alloc(rows)?);
        let given = format!("{rows} row(s) and {columns} column(s)");
        let case = Case::new(given, LaunchConfig::new(rows as u32, 32));
        let arguments = [Arg::slice(&input), Arg::value(columns), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, |counters| {
            let (loads, enough) = (counters.global_load_requests, rows * columns.div_ceil(32));
            if columns == 1024 {
                coalesced(counters, 4)?;
                ensure!(
                    loads <= enough as u64,
                    "the warps make {loads} loads, and {enough} are enough"
                );
            }
            Ok(())
        })?;
    }
    Ok(())
}
