use anyhow::{Context, Result};
use gpu::Arg;
use judge::cost::ATOMICS;
use judge::technique::{at_most_or, reads_at_most};
use judge::{Answer, Case, expect_close, random};

const ROWS: usize = 8;

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    let small = [(1, 2), (3, 1), (8, 31), (9, 33), (37, 101), (331, 128), (0, 5)];
    for (rows, width) in answer.trial.sizes(small, (1 << 17, 128)) {
        let mut x = random(1, rows * width, 0.5..2.0);
        for (row, size) in x.chunks_mut(width).zip([1.0, -3.0, 0.5].into_iter().cycle()) {
            row.iter_mut().for_each(|number| *number *= size);
        }
        let scale = |row: &[f32]| {
            let squares: f32 = row.iter().map(|x| x * x).sum();
            1.0 / (squares / width as f32 + 1e-5).sqrt()
        };
        let scales: Vec<f32> = x.chunks(width).map(scale).collect();
        let gain = random(2, width, -1.0..2.0);
        let dy = random(3, rows * width, -1.0..2.0);
        let (expected, column_sums) = gradients(&x, &scales, &gain, &dy);

        let x = stream.clone_htod(&x)?;
        let scales = stream.clone_htod(&scales)?;
        let gain = stream.clone_htod(&gain)?;
        let dy = stream.clone_htod(&dy)?;
        let dx = stream.alloc(rows * width)?;
        let d_gain = stream.alloc_zeros::<f32>(width)?;
        let case = Case {
            given: format!("{rows} row(s) of {width}"),
            margin: 2e-4,
            columns: Some(width),
            ..Case::list(32 * rows.div_ceil(ROWS), 128)
        };
        let warps = case.config.threads() as usize / 32;
        let [x, scales, gain, dy] = [&x, &scales, &gain, &dy].map(Arg::slice);
        let arguments = [x, scales, gain, dy, Arg::pointer(&dx), Arg::slice(&d_gain)];
        answer.run(&case, &arguments, &dx, &expected, |seen| {
            let advice =
                "a lane has the same columns in every row, so let it add up its rows first";
            at_most_or(seen, &ATOMICS, warps * width, advice)?;
            let advice = "keep a lane's numbers in arrays until the row's mean is known";
            // Every lane may read a row's scale, twice.
            let a_row = 3 * width.next_multiple_of(32) + 2 * 32;
            reads_at_most(seen, rows * a_row, advice)
        })?;
        // Each timed run adds to the sums again.
        if !answer.trial.is_timing() {
            expect_close(&column_sums, &stream.clone_dtoh(&d_gain)?, 2e-3)
                .context("`dx` is right, but in `d_gain`,")
                .with_context(|| format!("with {case}:"))?;
        }
    }
    Ok(())
}

/// By the inputs, and by the gains.
fn gradients(x: &[f32], scales: &[f32], gain: &[f32], dy: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let width = gain.len();
    let mut dx = Vec::new();
    let mut d_gain = vec![0.0; width];
    for ((x, dy), scale) in x.chunks(width).zip(dy.chunks(width)).zip(scales) {
        let scale = f64::from(*scale);
        let normal = |i: usize| f64::from(x[i]) * scale;
        let d_normal = |i: usize| f64::from(dy[i]) * f64::from(gain[i]);
        let mean = (0..width).map(|i| d_normal(i) * normal(i)).sum::<f64>() / width as f64;
        for i in 0..width {
            dx.push((scale * (d_normal(i) - normal(i) * mean)) as f32);
            d_gain[i] += f64::from(dy[i]) * normal(i);
        }
    }
    (dx, d_gain.into_iter().map(|sum| sum as f32).collect())
}
