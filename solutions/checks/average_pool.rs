use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    // The planes, their height and width, and the window, stride and padding.
    let small = [
        [1, 4, 6, 2, 2, 0],
        [1, 1, 3, 2, 2, 1],
        [2, 1, 1, 3, 1, 1],
        [3, 7, 5, 3, 2, 1],
        [2, 33, 31, 2, 3, 0],
        [5, 2, 37, 5, 1, 2],
        [3, 19, 4, 4, 3, 3],
        [13, 41, 67, 3, 2, 1],
        [0, 5, 5, 3, 1, 1],
    ];
    for sizes in answer.trial.sizes(small, [64, 512, 512, 3, 2, 1]) {
        let [planes, height, width, window, stride, padding]: [usize; 6] = sizes;
        let numbers: Vec<f32> =
            random_whole(1, planes * height * width, 1..100).iter().map(|x| *x as f32).collect();
        // For each window along one side, the rows or columns of the plane that it covers.
        let windows = |len: usize| {
            let starts = (0..=len + 2 * padding - window).step_by(stride);
            let covered = |start: usize| {
                let places = (start..start + window).filter_map(|at| at.checked_sub(padding));
                places.filter(|at| *at < len).collect::<Vec<_>>()
            };
            starts.map(covered).collect::<Vec<_>>()
        };
        let down = windows(height);
        let across = windows(width);
        let mut expected = Vec::new();
        for plane in numbers.chunks(height * width) {
            for rows in &down {
                expected.extend(across.iter().map(|columns| mean(plane, width, rows, columns)));
            }
        }

        let input = answer.stream.clone_htod(&numbers)?;
        let output = answer.stream.alloc(expected.len())?;
        let mut arguments = vec![Arg::slice(&input), Arg::pointer(&output)];
        arguments.extend([width, height, window, stride, padding].map(|n| Arg::value(n as u32)));
        let given = format!(
            "{planes} plane(s) {width} wide and {height} high, a window of {window}, a stride of {stride} and a padding of {padding}"
        );
        let case = Case { given, tolerance: 1e-5, ..Case::any_blocks(expected.len()) };
        answer.run(&case, &arguments, &output, &expected, |seen| {
            by_whole_warps(seen, &STORES, expected.len())
        })?;
    }
    Ok(())
}

fn mean(plane: &[f32], width: usize, rows: &[usize], columns: &[usize]) -> f32 {
    let mut sum = 0.0;
    for row in rows {
        for column in columns {
            sum += plane[row * width + column];
        }
    }
    sum / (rows.len() * columns.len()) as f32
}
