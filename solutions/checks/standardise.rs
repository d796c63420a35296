use anyhow::{Result, ensure};
use arrays::Array;
use judge::technique::stays_on_the_device;
use judge::{Trial, expect_close, random};
use std::cell::RefCell;

pub fn check(trial: &Trial, answer: fn(&mut Array) -> Result<()>) -> Result<()> {
    for (rows, columns) in trial.sizes([(5, 5), (1, 37), (33, 31), (41, 101)], (16_384, 1024)) {
        let numbers = random(1, rows * columns, 1.0..9.0);
        let standard = |row: &[f32]| {
            let mean = row.iter().sum::<f32>() / columns as f32;
            let spread =
                (row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / columns as f32).sqrt();
            row.iter().map(|x| (x - mean) / spread).collect::<Vec<_>>()
        };
        let expected: Vec<f32> = numbers.chunks(columns).flat_map(standard).collect();
        let table = RefCell::new(Array::from_slice(trial, &[rows, columns], &numbers)?);
        trial.case(
            &format!("{rows} row(s) and {columns} column(s)"),
            || answer(&mut table.borrow_mut()),
            |(), _| {
                let table = table.borrow();
                ensure!(table.shape() == [rows, columns], "the shape is now {:?}", table.shape());
                expect_close(&expected, &table.to_vec()?, 1e-4)
            },
            |seen| stays_on_the_device(seen, rows * columns * 3 / 2 + 8 * rows),
        )?;
    }
    Ok(())
}
