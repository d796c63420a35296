use anyhow::{Result, bail, ensure};
use attention::reference::{self, mismatch, widened};
use attention::{Inputs, Norm, Shape};
use gpu::bytemuck::Pod;
use gpu::{Buffer, Device, Stream, bf16, f16};
use testing::expect_text;

type Attend<T> = fn(&Stream, Inputs<T>, &mut Buffer<T>, Shape) -> gpu::Result<()>;

fn main() -> std::process::ExitCode {
    let mut suite = testing::Suite::default();
    suite.on_both("rows_of_every_holding", rows_of_every_holding);
    suite.on_both("gradients_are_the_slopes", gradients_are_the_slopes);
    suite.on_both("stored", |device| rung(device, attention::stored_into, |x| x, &[5], 1e-5));
    suite.on_both("online", |device| rung(device, attention::online_into, |x| x, &[5], 1e-5));
    suite.on_both("tiled", |device| rung(device, attention::tiled_into, |x| x, &[64, 128], 1e-5));
    suite.on_both("turing", |device| {
        rung(device, attention::turing_into, f16::from_f32, &[64, 128], 2e-3)
    });
    suite.on_both("ampere", |device| {
        rung(device, attention::ampere_into, bf16::from_f32, &[64, 128], 1.5e-2)
    });
    suite.on_both("hopper", |device| {
        rung(device, attention::hopper_into, bf16::from_f32, &[64, 128], 1.5e-2)
    });
    suite.on_sim("wrong_shapes_are_named", wrong_shapes_are_named);
    suite.run()
}

fn random(seed: u64, len: usize) -> Vec<f32> {
    (0..len).map(|i| 4.0 * ops::uniform(seed, i as u64) - 2.0).collect()
}

fn expect(what: &str, expected: &[f64], found: &[f32], tolerance: f64) -> Result<()> {
    mismatch(expected, found, tolerance).map_or(Ok(()), |mismatch| bail!("{what}: {mismatch}"))
}

fn rows_of_every_holding(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let short = [1, 4, 31, 768, 1001].map(|width| (7, width));
    let long = [8200, 8201, 32_772, 49_156].map(|width| (2, width));
    for (rows, width) in short.into_iter().chain(long).chain([(0, 8)]) {
        // A large mean would spoil a variance made from the squares' sum, and overflow a careless `exp`.
        let mut numbers: Vec<f32> = random(1, rows * width).iter().map(|x| 100.0 + x).collect();
        let (gains, biases) = (random(2, width), random(3, width));
        let (gain, bias) = (stream.clone_htod(&gains)?, stream.clone_htod(&biases)?);
        let (x, mut y) = (stream.clone_htod(&numbers)?, stream.alloc(rows * width)?);
        for norm in [Norm::Layer, Norm::Rms] {
            match norm {
                Norm::Layer => attention::layer_norm_into(stream, &x, (&gain, &bias), 0.5, &mut y)?,
                Norm::Rms => attention::rms_norm_into(stream, &x, &gain, 0.5, &mut y)?,
            }
            for (row, found) in numbers.chunks(width).zip(stream.clone_dtoh(&y)?.chunks(width)) {
                let mut expected = reference::normal(norm, &widened(row), 0.5);
                for column in 0..width {
                    let bias = if norm == Norm::Layer { biases[column] } else { 0.0 };
                    expected[column] =
                        expected[column] * f64::from(gains[column]) + f64::from(bias);
                }
                expect(&format!("{norm:?} of {width}"), &expected, found, 5e-5)?;
            }
        }
        // The first row is all masked, and the second partly.
        numbers.iter_mut().take(width + width / 2).for_each(|score| *score = f32::NEG_INFINITY);
        attention::softmax_into(stream, &stream.clone_htod(&numbers)?, &mut y, width)?;
        for (row, found) in numbers.chunks(width).zip(stream.clone_dtoh(&y)?.chunks(width)) {
            expect(
                &format!("softmax of {width}"),
                &reference::softmax(&widened(row)),
                found,
                1e-5,
            )?;
        }
    }
    Ok(())
}

fn gradients_are_the_slopes(device: &Device) -> Result<()> {
    const STEP: f64 = 1e-6;
    let (stream, rows, width) = (&device.default_stream(), 35, 37);
    let [x, gain, dy] = [random(1, rows * width), random(2, width), random(3, rows * width)];
    for norm in [Norm::Layer, Norm::Rms] {
        let [on_x, on_gain, on_dy] = [&x, &gain, &dy].map(|numbers| stream.clone_htod(numbers));
        let found = norm.backward(stream, &on_x?, &on_gain?, 0.1, &on_dy?)?;
        let (mut dx, mut d_gain, mut d_bias) = (Vec::new(), vec![0.0; width], vec![0.0; width]);
        for (row, dy) in widened(&x).chunks(width).zip(widened(&dy).chunks(width)) {
            let loss = |column: usize, step: f64| {
                let mut moved = row.to_vec();
                moved[column] += step;
                let normal = reference::normal(norm, &moved, 0.1);
                (0..width).map(|i| normal[i] * f64::from(gain[i]) * dy[i]).sum::<f64>()
            };
            for (column, normal) in reference::normal(norm, row, 0.1).into_iter().enumerate() {
                dx.push((loss(column, STEP) - loss(column, -STEP)) / (2.0 * STEP));
                d_gain[column] += normal * dy[column];
                d_bias[column] += dy[column];
            }
        }
        expect("dx", &dx, &stream.clone_dtoh(&found.x)?, 1e-5)?;
        expect("d_gain", &d_gain, &stream.clone_dtoh(&found.gain)?, 1e-5)?;
        expect("d_bias", &d_bias, &stream.clone_dtoh(&found.bias)?, 1e-5)?;
    }
    Ok(())
}

/// Heads, heads of keys, queries, keys, and whether causal. In the third, most rows are all masked.
fn shapes(device: &Device) -> Vec<(usize, usize, usize, usize, bool)> {
    let mut all = vec![
        (4, 2, 1, 1, false),
        (1, 1, 33, 263, true),
        (1, 1, 261, 31, true),
        (1, 1, 3, 0, false),
        (1, 1, 0, 3, true),
    ];
    if device.is_simulator() {
        all.push((1, 1, 17, 129, false));
    } else {
        all.extend([
            (6, 2, 1031, 1031, true),
            (300, 100, 257, 130, false),
            (1, 1, 4099, 4200, true),
            (2, 2, 700, 333, false),
        ]);
    }
    all
}

fn rung<T: Pod + Into<f32>>(
    device: &Device,
    attend: Attend<T>,
    round: fn(f32) -> T,
    sizes: &[usize],
    tolerance: f64,
) -> Result<()> {
    let stream = &device.default_stream();
    for &size in sizes {
        for (heads, key_heads, queries, keys, is_causal) in shapes(device) {
            let shape = Shape { heads, key_heads, queries, keys, size, is_causal };
            let lengths = [shape.query_numbers(), shape.key_numbers(), shape.key_numbers()];
            let rounded = [0, 1, 2]
                .map(|i| random(i as u64, lengths[i]).into_iter().map(round).collect::<Vec<T>>());
            let [q, k, v] = rounded.each_ref().map(|numbers| stream.clone_htod(numbers));
            let mut output = stream.clone_htod(&vec![round(f32::NAN); lengths[0]])?;
            match attend(stream, Inputs::new(&q?, &k?, &v?), &mut output, shape) {
                Err(gpu::Error::TooOld(reason)) => return Err(testing::Ignored(reason).into()),
                result => result?,
            }
            let exact = |numbers: Vec<T>| numbers.into_iter().map(T::into).collect::<Vec<f32>>();
            let (found, [q, k, v]) = (exact(stream.clone_dtoh(&output)?), rounded.map(exact));
            // The CPU would take too long over every row of the largest.
            let every = if shape.scores() > 1 << 20 { 31 } else { 1 };
            ensure!(
                found.iter().all(|number| number.is_finite()),
                "{shape:?} has a row that is not finite"
            );
            for (row, found) in found.chunks(size).enumerate().step_by(every) {
                let expected =
                    reference::attention([&q, &k, &v], shape, row / queries, row % queries);
                expect(&format!("row {row} of {shape:?}"), &expected, found, tolerance)?;
            }
        }
    }
    Ok(())
}

fn wrong_shapes_are_named(device: &Device) -> Result<()> {
    let stream = &device.default_stream();
    let (numbers, mut output) = (stream.alloc_zeros::<f32>(129)?, stream.alloc(128)?);
    let (aligned, shifted) = (numbers.slice(0..128)?, numbers.slice(1..129)?);
    let good = Shape::new(2, 1, 64);
    for (shape, q, reason) in [
        (Shape { key_heads: 3, ..good }, aligned, "2 heads of queries cannot share 3"),
        (Shape { key_heads: 0, ..good }, aligned, "cannot share 0"),
        (Shape { keys: 2, ..good }, aligned, "the keys should be 2×2×64"),
        (Shape { queries: usize::MAX, ..good }, aligned, "at most"),
        (Shape::new(4, 1, 32), aligned, "heads of 64 or 128"),
        (good, shifted, "multiples of 16 bytes"),
    ] {
        let result =
            attention::tiled_into(stream, Inputs { q, k: aligned, v: aligned }, &mut output, shape);
        expect_text(&format!("{result:?}"), &[reason])?;
    }
    ensure!(attention::softmax_into(stream, &aligned, &mut output, 0).is_err());
    expect_text(
        &format!("{:?}", attention::softmax_into(stream, &aligned, &mut output, 5)),
        &["whole rows of 5"],
    )
}
