use anyhow::Result;
use gpu::{Arg, bf16};
use judge::cost::STORE_SECTORS;
use judge::technique::at_most_or;
use judge::{Answer, Case, random, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    // The tokens, the table's rows, and its width.
    let small = [
        (3, 3, 2),
        (1, 1, 1),
        (33, 7, 31),
        (1, 101, 576),
        (37, 101, 576),
        (5, 11, 2048),
        (3, 5, 8192),
        (1009, 131_101, 3),
        (0, 5, 8),
    ];
    for (len, rows, width) in answer.trial.sizes(small, (8192, 4099, 2048)) {
        let table: Vec<bf16> =
            random(1, rows * width, -4.0..4.0).into_iter().map(bf16::from_f32).collect();
        let mut tokens = random_whole(2, len, 0..rows as u32);
        for (token, row) in tokens.iter_mut().zip([rows - 1, 0, rows - 1]) {
            *token = row as u32;
        }
        let row_of = |token: &u32| &table[*token as usize * width..][..width];
        let expected: Vec<f32> = tokens.iter().flat_map(row_of).map(|x| x.to_f32()).collect();

        let table = answer.stream.clone_htod(&table)?;
        let tokens = answer.stream.clone_htod(&tokens)?;
        let output = answer.stream.alloc(len * width)?;
        let given = format!("{len} token(s), and a table of {rows} row(s) of {width}");
        let case = Case { given, columns: Some(width), ..Case::list(len * width, 256) };
        let arguments = [
            Arg::slice(&table),
            Arg::slice(&tokens),
            Arg::value(width as u32),
            Arg::pointer(&output),
        ];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let advice = "let thread `i` write number `i` of the output";
            // Twice as many as the output has, since a row may end within a sector.
            at_most_or(seen, &STORE_SECTORS, 2 * (len * width).div_ceil(8) + len, advice)
        })?;
    }
    Ok(())
}
