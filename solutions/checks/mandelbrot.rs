#[path = "common/pixels.rs"]
mod pixels;

use anyhow::Result;
use gpu::Arg;
use judge::Answer;
use judge::technique::any;
use pixels::{picture_case, width_and_height};

/// The limits are low enough that rounding changes no count: the reference is in `f64`.
pub fn check(answer: &Answer) -> Result<()> {
    for (shape @ (rows, columns), spacing, limit) in answer.trial.sizes(
        [
            ((3, 4), 1.0f32, 20),
            ((1, 1), 1.0, 5),
            ((33, 47), 0.0625, 20),
            ((19, 5), 0.125, 0),
            ((41, 101), 0.03125, 12),
        ],
        ((1024, 1536), 1.0 / 512.0, 4),
    ) {
        let count = |i: usize| {
            let [a, b] = [i % columns, i / columns].map(|at| at as f64 * f64::from(spacing));
            let step =
                |&(x, y): &(f64, f64)| Some((x * x - y * y + a - 2.0, 2.0 * x * y + b - 1.0));
            let path = std::iter::successors(Some((0.0, 0.0)), step).take(limit as usize);
            path.take_while(|(x, y)| x * x + y * y <= 4.0).count() as u32
        };
        let expected: Vec<u32> = (0..rows * columns).map(count).collect();
        let (output, [width, height]) =
            (answer.stream.alloc(expected.len())?, width_and_height(shape));
        let arguments =
            [Arg::pointer(&output), width, height, Arg::value(spacing), Arg::value::<u32>(limit)];
        answer.run(&picture_case(shape), &arguments, &output, &expected, any)?;
    }
    Ok(())
}
