//! From a picture to the numbers that the network was trained on.

use anyhow::{Result, ensure};
use image::imageops::{FilterType, resize};
use image::{Pixel, RgbImage, Rgba};
use pictures::Picture;

// ANCHOR: prepare
/// The side of the square that the network looks at.
pub const SIDE: usize = 224;
/// A picture's shorter side is scaled to this, and then the square is cut from its middle.
const SCALED_SIDE: u32 = 235;
/// The mean of each of red, green and blue over the training pictures, and its standard deviation.
const MEANS: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATIONS: [f32; 3] = [0.229, 0.224, 0.225];

/// The numbers for one image of the shape `[3, SIDE, SIDE]`. What is transparent counts as white.
pub fn prepare(picture: &Picture) -> Result<Vec<f32>> {
    let scaled = scaled(picture)?;
    let margin = |side: u32| ((side as f32 - SIDE as f32) / 2.0).round_ties_even() as u32;
    let left = margin(scaled.width());
    let top = margin(scaled.height());
    // A picture keeps each pixel's colours together, and the network wants each colour's pixels together.
    let mut numbers = Vec::with_capacity(3 * SIDE * SIDE);
    for channel in 0..3 {
        for row in top..top + SIDE as u32 {
            for column in left..left + SIDE as u32 {
                let brightness = f32::from(scaled.get_pixel(column, row)[channel]) / 255.0;
                numbers.push((brightness - MEANS[channel]) / DEVIATIONS[channel]);
            }
        }
    }
    Ok(numbers)
}
// ANCHOR_END: prepare

// ANCHOR: scaled
fn scaled(picture: &Picture) -> Result<RgbImage> {
    let Picture { pixels, width, height, .. } = picture;
    let shorter = *width.min(height);
    ensure!(
        shorter > 0 && pixels.len() == *width as usize * *height as usize,
        "the picture has no pixels, or too few"
    );
    // The ends of a long, thin picture are never looked at, and would be huge once scaled.
    let [kept_width, kept_height] = [width, height].map(|side| (*side).min(3 * shorter));
    let left = (width - kept_width) / 2;
    let top = (height - kept_height) / 2;
    let kept = RgbImage::from_fn(kept_width, kept_height, |column, row| {
        let i = (top + row) as usize * *width as usize + (left + column) as usize;
        let mut on_white = Rgba([u8::MAX; 4]);
        on_white.blend(&Rgba(pixels[i].to_le_bytes()));
        on_white.to_rgb()
    });
    let scale = |side: u32| side * SCALED_SIDE / shorter;
    Ok(resize(&kept, scale(kept_width), scale(kept_height), FilterType::CatmullRom))
}
// ANCHOR_END: scaled
