use anyhow::{Context, Result, ensure};
use arrays::Array;
use gpu::Device;
use judge::{expect_values, on_the_device, random};

pub fn check(device: &Device, answer: fn(&mut Array) -> Result<()>) -> Result<()> {
    for (rows, columns) in [(5, 5), (1, 37), (33, 31), (41, 101)] {
        let numbers = random(1, rows * columns, 1.0..9.0);
        let standard = |row: &[f32]| {
            let mean = row.iter().sum::<f32>() / columns as f32;
            let spread =
                (row.iter().map(|x| (x - mean).powi(2)).sum::<f32>() / columns as f32).sqrt();
            row.iter().map(|x| (x - mean) / spread).collect::<Vec<_>>()
        };
        let check = || {
            let mut table = Array::from_slice(device, &[rows, columns], &numbers)?;
            on_the_device(device, rows * columns * 3 / 2 + 8 * rows, || answer(&mut table))?;
            // Near zero a relative error means nothing, so what is close enough counts as equal.
            let expected: Vec<f32> = numbers.chunks(columns).flat_map(standard).collect();
            let settle = |(found, expected): (f32, &f32)| {
                if (found - expected).abs() < 1e-4 { *expected } else { found }
            };
            ensure!(table.shape() == [rows, columns], "the shape is now {:?}", table.shape());
            expect_values(
                &expected,
                &table.to_vec()?.into_iter().zip(&expected).map(settle).collect::<Vec<_>>(),
                0.0,
            )
        };
        check().with_context(|| format!("with {rows} row(s) and {columns} column(s):"))?;
    }
    Ok(())
}
