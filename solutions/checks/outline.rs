#[path = "common/drawing.rs"]
mod drawing;
#[path = "common/windows.rs"]
mod windows;

use anyhow::{Context, Result, bail, ensure};
use drawing::{save, unchecked};
use gpu::{Buffer, Stream};
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use judge::{Seen, Trial, expect_values, random_bytes};
use pictures::Picture;
use windows::nearest;

type Outline = fn(&Stream, &Buffer<u8>, u32, u32, u32) -> gpu::Result<Buffer<u8>>;

const SMOOTH: [[i32; 3]; 3] = [[1, 2, 1], [2, 4, 2], [1, 2, 1]];
const ACROSS: [[i32; 3]; 3] = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]];
const DOWN: [[i32; 3]; 3] = [[-1, -2, -1], [0, 0, 0], [1, 2, 1]];

pub fn check(trial: &Trial, answer: Outline) -> Result<()> {
    let stream = &trial.default_stream();
    // The width, the height, how many shades there are, and a limit that about half the pixels
    // exceed. With few shades, rounding matters, and many pixels are exactly at the limit.
    let small = [
        (6, 5, 256, 150),
        (1, 1, 256, 0),
        (37, 1, 256, 150),
        (1, 67, 256, 150),
        (33, 31, 8, 4),
        (64, 32, 256, 150),
        (127, 95, 256, 150),
    ];
    for (width, height, shades, limit) in trial.sizes(small, (4096, 4096, 256, 150)) {
        let pixels = random_bytes(1, width * height, shades);
        let strengths = strengths(&pixels, width, height);
        let picture = stream.clone_htod(&pixels)?;
        let right = |lines: Buffer<u8>, _: &Seen| {
            let actual = stream.clone_dtoh(&lines)?;
            let len = pixels.len();
            ensure!(
                actual.len() == len,
                "there should be {len} pixels, but there are {}",
                actual.len()
            );
            for (i, (across, down)) in strengths.iter().enumerate() {
                let is_edge = across * across + down * down > limit * limit;
                let expected = if is_edge { 255 } else { 0 };
                if actual[i] != expected {
                    let (row, column) = (i / width, i % width);
                    bail!(
                        "the pixel in row {row} and column {column} should be {expected}, but is {}\n\
                         there, `ACROSS` should give {across} and `DOWN` {down}",
                        actual[i]
                    );
                }
            }
            expect_values(&pixels, &stream.clone_dtoh(&picture)?, 0.0)
                .context("`picture` was changed:")
        };
        trial.case(
            &format!("a picture {width} wide and {height} high, and a limit of {limit}"),
            || answer(stream, &picture, width as u32, height as u32, limit as u32),
            right,
            |seen| at_most(seen, &BYTES_COPIED, 0),
        )?;
    }
    if trial.picture_path("outline").is_some() {
        draw(trial, answer)?;
    }
    Ok(())
}

/// What `ACROSS` and `DOWN` give at each pixel.
fn strengths(pixels: &[u8], width: usize, height: usize) -> Vec<(i32, i32)> {
    let pixels: Vec<i32> = pixels.iter().map(|pixel| i32::from(*pixel)).collect();
    let smoothed: Vec<i32> =
        filter(SMOOTH, &pixels, width, height).iter().map(|sum| sum / 16).collect();
    let across = filter(ACROSS, &smoothed, width, height);
    let down = filter(DOWN, &smoothed, width, height);
    across.into_iter().zip(down).collect()
}

fn filter(weights: [[i32; 3]; 3], pixels: &[i32], width: usize, height: usize) -> Vec<i32> {
    let mut sums = vec![0; pixels.len()];
    for (row, sums) in sums.chunks_mut(width).enumerate() {
        for (down, [left, middle, right]) in weights.into_iter().enumerate() {
            let line = &pixels[nearest(row + down, 1, height) * width..][..width];
            let padded = [&line[..1], line, &line[width - 1..]].concat();
            for (sum, three) in sums.iter_mut().zip(padded.windows(3)) {
                *sum += left * three[0] + middle * three[1] + right * three[2];
            }
        }
    }
    sums
}

/// The course's photograph, by its green channel.
fn draw(trial: &Trial, answer: Outline) -> Result<()> {
    const LIMIT: u32 = 70;
    let Picture { pixels, width, height, .. } = Picture::the_cat()?;
    let greens: Vec<u8> = pixels.iter().map(|pixel| pixel.to_le_bytes()[1]).collect();
    let stream = &trial.default_stream();
    let work = || {
        let picture = stream.clone_htod(&greens)?;
        stream.clone_dtoh(&answer(stream, &picture, width, height, LIMIT)?)
    };
    let lines = unchecked(trial, work)?;
    let grey = |shade: &u8| u32::from_le_bytes([*shade, *shade, *shade, 255]);
    save(trial, "outline", lines.iter().map(grey).collect(), width, height)
}
