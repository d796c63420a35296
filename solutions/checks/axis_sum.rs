use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::cost::LOADS;
use judge::technique::{at_most, coalesced};
use judge::{Answer, Case, LONG, SHAPES, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for (rows, columns) in
        answer.trial.sizes(SHAPES.into_iter().chain([(67, 1024), (2, 0)]), (LONG / 1024, 1024))
    {
        let matrix = random_whole(1, rows * columns, 1..1000);
        let expected: Vec<u32> =
            (0..rows).map(|row| matrix[row * columns..][..columns].iter().sum()).collect();
        let (input, output) = (answer.stream.clone_htod(&matrix)?, answer.stream.alloc(rows)?);
        let given = format!("{rows} row(s) and {columns} column(s)");
        let case = Case::new(given, LaunchConfig::new(rows as u32, 32));
        let arguments = [Arg::slice(&input), Arg::value(columns), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            if columns == 1024 {
                coalesced(seen, 4)?;
                at_most(seen, &LOADS, rows * columns.div_ceil(32))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}
