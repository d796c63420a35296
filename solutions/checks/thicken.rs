use anyhow::Result;
use gpu::Arg;
use judge::cost::{STORES, WAVEFRONTS};
use judge::technique::{at_most_or, by_whole_warps, reads_at_most};
use judge::{Answer, Case, SHAPES, random_whole};

const RADIUS: usize = 4;
const WARPS_A_BLOCK: usize = 16;
/// One pass takes 84, and two take 27, or a few more if the first covers the whole tile.
const WAVEFRONTS_A_WARP: usize = 48;
/// The tile and its halo.
const READS_A_BLOCK: usize = 40 * 24;

pub fn check(answer: &Answer) -> Result<()> {
    for (height, width) in answer.trial.sizes(SHAPES, (2048, 2048)) {
        let pixels = random_whole(1, height * width, 1..65_536);
        let expected = thickened(&pixels, width, height);
        let input = answer.stream.clone_htod(&pixels)?;
        let output = answer.stream.alloc(pixels.len())?;
        let arguments =
            [Arg::slice(&input), Arg::pointer(&output), Arg::value(width), Arg::value(height)];
        let case = Case::table((height, width), (32, 16));
        let blocks = case.config.grid_dim.count() as usize;
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let advice = "find the largest in each run of nine once, and keep it for the nine windows that hold that run";
            at_most_or(seen, &WAVEFRONTS, blocks * WARPS_A_BLOCK * WAVEFRONTS_A_WARP, advice)?;
            reads_at_most(seen, blocks * READS_A_BLOCK, "keep the tile, and work from it alone")?;
            by_whole_warps(seen, &STORES, pixels.len())
        })?;
    }
    Ok(())
}

fn thickened(pixels: &[u32], width: usize, height: usize) -> Vec<u32> {
    let near = |middle: usize, len| middle.saturating_sub(RADIUS)..(middle + RADIUS + 1).min(len);
    let mut output = Vec::new();
    for row in 0..height {
        let mut of_columns = vec![0; width];
        for near_row in near(row, height) {
            for column in 0..width {
                of_columns[column] = of_columns[column].max(pixels[near_row * width + column]);
            }
        }
        for column in 0..width {
            output.extend(of_columns[near(column, width)].iter().max());
        }
    }
    output
}
