#[path = "common/windows.rs"]
mod windows;

use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::{by_whole_warps, reads_at_most, through_shared_memory};
use judge::{Answer, Case, random_whole};
use windows::nearest;

const WEIGHTS: [u32; 5] = [1, 4, 6, 4, 1];
/// A tile needs 35×35. This leaves room for one whose sides are rounded up.
const READS_A_BLOCK: usize = 40 * 40;

pub fn check(answer: &Answer) -> Result<()> {
    // The rows and the columns.
    let small = [(3, 5), (1, 1), (1, 37), (67, 1), (32, 32), (33, 31), (41, 102), (131, 193)];
    for (height, width) in answer.trial.sizes(small, (2048, 4096)) {
        let pixels = random_whole(1, height * width, 0..256);
        let mut expected = Vec::new();
        for row in (0..height).step_by(2) {
            for column in (0..width).step_by(2) {
                let mut sum = 0;
                for down in 0..5 {
                    let near_row = nearest(row + down, 2, height);
                    for across in 0..5 {
                        let near_column = nearest(column + across, 2, width);
                        let pixel = pixels[near_row * width + near_column];
                        sum += WEIGHTS[down] * WEIGHTS[across] * pixel;
                    }
                }
                expected.push(sum / 256);
            }
        }

        let input = answer.stream.clone_htod(&pixels)?;
        let output = answer.stream.alloc(expected.len())?;
        let arguments = [
            Arg::slice(&input),
            Arg::pointer(&output),
            Arg::value::<usize>(width),
            Arg::value::<usize>(height),
        ];
        let given = format!("a picture {width} wide and {height} high");
        let halved = (height.div_ceil(2), width.div_ceil(2));
        let case = Case { given, ..Case::table(halved, (16, 16)) };
        let blocks = case.config.grid_dim.count() as usize;
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let advice = "fill the tile once, and then take every window from the tile alone";
            reads_at_most(seen, blocks * READS_A_BLOCK, advice)?;
            through_shared_memory(seen, expected.len())?;
            by_whole_warps(seen, &STORES, expected.len())
        })?;
    }
    Ok(())
}
