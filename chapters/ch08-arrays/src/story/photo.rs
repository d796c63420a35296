//! Keeping a photo's strongest components, and dropping the rest.

use anyhow::{Result, ensure};
use arrays::{Array, Svd, truncated_svd};
use course::{Table, section, traffic};
use gpu::Device;
use pictures::Picture;
use std::path::Path;

const RANKS: [usize; 3] = [5, 15, 40];

pub fn compress(device: &Device) -> Result<()> {
    section("Compressing a photo");
    let cat = Picture::the_cat()?;
    let (rows, columns) = (cat.height as usize, cat.width as usize);
    let green: Vec<f32> = cat.pixels.iter().map(|pixel| pixel.to_le_bytes()[1].into()).collect();
    let photo = Array::from_slice(device, &[rows, columns], &green)?;
    let (svd, log) = device.logged(|| truncated_svd(&photo, RANKS[2]));
    let Svd { left, right, .. } = svd?;
    println!("the photo's green channel is {rows}×{columns}\nits SVD: {}", traffic(&log));

    let mut table =
        Table::new(&["components kept", "share of the numbers", "typical error, of 255"]);
    let mut panels = Vec::new();
    for rank in RANKS {
        // ANCHOR: rebuild
        let first_columns = left.slice_axis(1, 0..rank, 1)?;
        let first_rows = right.slice_axis(0, 0..rank, 1)?;
        let rebuilt = first_columns.dot(&first_rows)?;
        let difference = (&rebuilt - &photo)?;
        let error = (&difference * &difference)?.mean()?.sqrt();
        // ANCHOR_END: rebuild
        let pixels = rebuilt.to_vec()?;
        let squares = pixels.iter().zip(&green).map(|(a, b)| f64::from(a - b).powi(2));
        let on_cpu = (squares.sum::<f64>() / green.len() as f64).sqrt();
        ensure!((error - on_cpu).abs() < 1e-3 && error < 20.0, "the error is {error}, or {on_cpu}");
        let share = (100 * rank * (rows + columns)) as f64 / photo.len() as f64;
        table.row(&[&rank, &format!("{share:.0}%"), &format!("{error:.1}")]);
        panels.push(pixels);
    }
    panels.push(green);
    let pixel = |i: usize| {
        let (y, x) = (i / (2 * columns), i % (2 * columns));
        let grey =
            panels[y / rows * 2 + x / columns][y % rows * columns + x % columns].round() as u8;
        u32::from_le_bytes([grey, grey, grey, 255])
    };
    let pixels = (0..4 * photo.len()).map(pixel).collect();
    Picture::grey(pixels, 2 * cat.width, 2 * cat.height).save(Path::new("compressed.png"))?;
    println!(
        "{table}\nok: the errors match the CPU's\nsaved all three, and the original, as compressed.png"
    );
    Ok(())
}
