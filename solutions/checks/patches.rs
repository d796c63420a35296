use anyhow::Result;
use gpu::Arg;
use judge::cost::{STORE_SECTORS, STORES};
use judge::technique::{at_most_or, by_whole_warps};
use judge::{Answer, Case, random_whole};

/// A warp's 32 neighbours fill four sectors. This leaves room for a branch that splits the warp.
const SECTORS_A_WARP: usize = 10;

pub fn check(answer: &Answer) -> Result<()> {
    // The height, the width, the channels and the dilation.
    let small = [
        [2, 3, 1, 1],
        [1, 3, 2, 2],
        [1, 1, 5, 1],
        [37, 1, 3, 1],
        [5, 7, 33, 3],
        [3, 2, 2, 4],
        [31, 33, 3, 2],
    ];
    for [height, width, channels, dilation] in answer.trial.sizes(small, [128, 256, 64, 2]) {
        let numbers: Vec<f32> =
            random_whole(1, height * width * channels, 1..1000).iter().map(|x| *x as f32).collect();
        // The three rows or columns round `middle`, where they exist.
        let taps = |middle: usize, len: usize| {
            let places = [middle.checked_sub(dilation), Some(middle), Some(middle + dilation)];
            places.map(|place| place.filter(|place| *place < len))
        };
        let mut expected = Vec::new();
        for pixel in 0..height * width {
            for row in taps(pixel / width, height) {
                for column in taps(pixel % width, width) {
                    if let (Some(row), Some(column)) = (row, column) {
                        let first = (row * width + column) * channels;
                        expected.extend_from_slice(&numbers[first..first + channels]);
                    } else {
                        expected.resize(expected.len() + channels, 0.0);
                    }
                }
            }
        }

        let len = expected.len();
        let picture = answer.stream.clone_htod(&numbers)?;
        let matrix = answer.stream.alloc(len)?;
        let mut arguments = vec![Arg::slice(&picture), Arg::pointer(&matrix)];
        arguments.extend([width, height, channels, dilation].map(|n| Arg::value(n as u32)));
        let given = format!(
            "a picture {width} wide and {height} high, {channels} channel(s) and a dilation of {dilation}"
        );
        let case = Case { given, columns: Some(9 * channels), ..Case::any_blocks(len) };
        answer.run(&case, &arguments, &matrix, &expected, |seen| {
            let advice = "let thread `i` write element `i`, and work out from `i` what to read";
            at_most_or(seen, &STORE_SECTORS, len.div_ceil(32) * SECTORS_A_WARP, advice)?;
            by_whole_warps(seen, &STORES, len)
        })?;
    }
    Ok(())
}
