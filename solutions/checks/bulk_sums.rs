use anyhow::Result;
use gpu::{Arg, LaunchConfig, Swizzle};
use judge::cost::LOADS;
use judge::technique::{at_most_or, reads_at_most};
use judge::{Answer, Case, random_whole};

const BOX: [usize; 2] = [32, 128];

pub fn check(answer: &Answer) -> Result<()> {
    let small = [(2, 4), (1, 128), (33, 132), (131, 36), (67, 2052)];
    for (rows, columns) in answer.trial.sizes(small, (1024, 65_536)) {
        let numbers: Vec<f32> =
            random_whole(1, rows * columns, 1..100).iter().map(|x| *x as f32).collect();
        let sum = |column: usize| numbers[column..].iter().step_by(columns).sum();
        let expected: Vec<f32> = (0..columns).map(sum).collect();

        let stream = &answer.stream;
        let matrix = stream.clone_htod(&numbers)?;
        let sums = stream.alloc(columns)?;
        let map = stream.tensor_map(&matrix, [rows, columns], BOX, Swizzle::None)?;
        let arguments =
            [Arg::value(map), Arg::pointer(&sums), Arg::value(rows), Arg::value(columns)];
        let config = LaunchConfig::new(columns.div_ceil(BOX[1]) as u32, BOX[1] as u32);
        let case = Case::new(format!("{rows} row(s) and {columns} column(s)"), config);
        answer.run(&case, &arguments, &sums, &expected, |seen| {
            let advice = "one thread should fetch each box, once, with `bulk_copy`";
            let boxes = rows.div_ceil(BOX[0]) * columns.div_ceil(BOX[1]);
            reads_at_most(seen, 2 * rows * columns, advice)?;
            at_most_or(seen, &LOADS, 2 * boxes, advice)
        })?;
    }
    Ok(())
}
