use anyhow::{Result, ensure};
use arrays::Array;
use gpu::Device;
use judge::technique::stays_on_the_device;
use judge::{SHAPES, Trial, expect_values};

pub fn check(trial: &Trial, answer: fn(&Device, usize, usize) -> Result<Array>) -> Result<()> {
    for (rows, columns) in trial.sizes(SHAPES.into_iter().chain([(0, 3)]), (4096, 4096)) {
        let products =
            (1..=rows).flat_map(|row| (1..=columns).map(move |column| (row * column) as f32));
        let expected: Vec<f32> = products.collect();
        trial.case(
            &format!("{rows} row(s) and {columns} column(s)"),
            || answer(trial, rows, columns),
            |table, _| {
                ensure!(table.shape() == [rows, columns], "the shape is {:?}", table.shape());
                expect_values(&expected, &table.to_vec()?, 0.0)
            },
            |seen| stays_on_the_device(seen, rows * columns + 4 * (rows + columns)),
        )?;
    }
    Ok(())
}
