//! What the chapter draws.

use anyhow::{Context, Result};
use pictures::Picture;
use plotters::prelude::*;
use std::path::Path;

/// Rows of 64 pixels, side by side in characters.
pub fn sketch(digits: &[f32]) -> String {
    let ink = |pixel: &f32| ["  ", "..", "++", "##"][(*pixel as usize).div_ceil(5).min(3)];
    let line = |y: usize| {
        let parts =
            digits.chunks(64).map(|digit| digit[8 * y..][..8].iter().map(ink).collect::<String>());
        parts.collect::<String>().trim_end().to_owned()
    };
    (0..8).map(line).collect::<Vec<_>>().join("\n")
}

/// The same as a PNG, much enlarged.
pub fn save_digits(digits: &[f32], path: &Path) -> Result<()> {
    const ZOOM: usize = 8;
    let width = digits.len() / 8 * ZOOM;
    let pixel = |i: usize| {
        let (y, x) = (i / width / ZOOM, i % width / ZOOM);
        let grey = (255.0 - 16.0 * digits[x / 8 * 64 + y * 8 + x % 8]) as u8;
        u32::from_le_bytes([grey, grey, grey, 255])
    };
    Picture::grey((0..width * 8 * ZOOM).map(pixel).collect(), width as u32, 8 * ZOOM as u32)
        .save(path)
}

// ANCHOR: plot
pub fn save_losses(losses: &[f64], path: &Path) -> Result<()> {
    let (page, top) = (
        SVGBackend::new(path, (560, 300)).into_drawing_area(),
        losses.iter().copied().fold(0.01, f64::max),
    );
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(1..losses.len(), 0.0..top)?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 18))
        .x_desc("epoch")
        .y_desc("loss")
        .draw()?;
    chart.draw_series(LineSeries::new((1..).zip(losses.iter().copied()), BLUE.stroke_width(2)))?;
    page.present().with_context(|| format!("cannot write {}", path.display()))
}
// ANCHOR_END: plot
