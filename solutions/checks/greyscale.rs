#[path = "common/pixels.rs"]
mod pixels;

use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, random_whole};
use pixels::{picture_case, width_and_height};

pub fn check(answer: &Answer) -> Result<()> {
    for shape in answer.shapes() {
        let pixels = random_whole(1, shape.0 * shape.1, 0..u32::MAX);
        let grey = |p: &u32| (77 * (p & 255) + 150 * (p >> 8 & 255) + 29 * (p >> 16 & 255)) >> 8;
        let expected: Vec<u32> =
            pixels.iter().map(|p| p & 0xff00_0000 | (grey(p) * 0x01_0101)).collect();
        let (input, output) =
            (answer.stream.clone_htod(&pixels)?, answer.stream.alloc(pixels.len())?);
        let [width, height] = width_and_height(shape);
        let arguments = [Arg::slice(&input), Arg::pointer(&output), width, height];
        let case = Case { is_pixels: true, ..picture_case(shape) };
        answer.run(&case, &arguments, &output, &expected, |seen| {
            by_whole_warps(seen, &STORES, expected.len())
        })?;
    }
    Ok(())
}
