#[path = "common/pixels.rs"]
mod pixels;

use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, random_bytes};
use pixels::{picture_case, width_and_height};

pub fn check(answer: &Answer) -> Result<()> {
    for shape @ (rows, columns) in answer.shapes() {
        let pixels = random_bytes(1, rows * columns, 256);
        let strength = |i: usize| {
            let (row, column) = (i / columns, i % columns);
            let or_self = |exists: bool, at: usize| i32::from(pixels[if exists { at } else { i }]);
            let across =
                or_self(column > 0, i.wrapping_sub(1)) - or_self(column + 1 < columns, i + 1);
            let down =
                or_self(row > 0, i.wrapping_sub(columns)) - or_self(row + 1 < rows, i + columns);
            (across.abs() + down.abs()).min(255) as u8
        };
        let expected: Vec<u8> = (0..pixels.len()).map(strength).collect();
        let (input, output) =
            (answer.stream.clone_htod(&pixels)?, answer.stream.alloc(pixels.len())?);
        let [width, height] = width_and_height(shape);
        let arguments = [Arg::slice(&input), Arg::pointer(&output), width, height];
        answer.run(&picture_case(shape), &arguments, &output, &expected, |seen| {
            by_whole_warps(seen, &STORES, expected.len())
        })?;
    }
    Ok(())
}
