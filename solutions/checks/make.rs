use anyhow::{Context, Result, ensure};
use arrays::Array;
use gpu::Device;
use judge::{SHAPES, expect_values, on_the_device};

pub fn check(device: &Device, answer: fn(&Device, usize, usize) -> Result<Array>) -> Result<()> {
    for (rows, columns) in SHAPES.into_iter().chain([(0, 3)]) {
        let check = || {
            let table = on_the_device(device, rows * columns + 4 * (rows + columns), || {
                answer(device, rows, columns)
            })?;
            ensure!(table.shape() == [rows, columns], "the shape is {:?}", table.shape());
            let expected =
                (1..=rows).flat_map(|row| (1..=columns).map(move |column| (row * column) as f32));
            expect_values(&expected.collect::<Vec<_>>(), &table.to_vec()?, 0.0)
        };
        check().with_context(|| format!("with {rows} row(s) and {columns} column(s):"))?;
    }
    Ok(())
}
