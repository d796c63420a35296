//! The references. They share no arithmetic with the kernels, and add up in `f64`.

use crate::{Axis, Pool, Shape};

// ANCHOR: filter
/// A square filter with an odd side. Past an edge, the image counts as zero.
pub fn filter(image: &[f32], (height, width): (usize, usize), weights: &[f32]) -> Vec<f32> {
    let side = weights.len().isqrt();
    let radius = side / 2;
    let mut output = Vec::with_capacity(image.len());
    for row in 0..height {
        for column in 0..width {
            let mut sum = 0.0;
            for down in 0..side {
                for across in 0..side {
                    let near_row = (row + down).wrapping_sub(radius);
                    let near_column = (column + across).wrapping_sub(radius);
                    if near_row < height && near_column < width {
                        let pixel = image[near_row * width + near_column];
                        sum += f64::from(weights[down * side + across]) * f64::from(pixel);
                    }
                }
            }
            output.push(sum as f32);
        }
    }
    output
}
// ANCHOR_END: filter

/// Where each tap of the window for output `place` falls. The input starts at 0.
fn window(axis: Axis, place: usize) -> impl Iterator<Item = i64> + Clone {
    let first = place as i64 * i64::from(axis.stride) - i64::from(axis.pad_before);
    (0..i64::from(axis.taps)).map(move |tap| first + tap * i64::from(axis.dilation))
}

/// Each tap's input, for output number `i`, from one plane. `None` is padding.
fn under_window<'p>(
    shape: &Shape,
    plane: &'p [f32],
    i: usize,
) -> impl Iterator<Item = Option<f32>> + use<'p> {
    let layer = shape.layer();
    let [_, _, height, width] = shape.input().map(|side| side as i64);
    let [_, _, rows, columns] = shape.output();
    let across = window(layer.across, i % columns);
    window(layer.down, i / columns % rows).flat_map(move |row| {
        across.clone().map(move |column| {
            let is_inside = (0..height).contains(&row) && (0..width).contains(&column);
            is_inside.then(|| plane[(row * width + column) as usize])
        })
    })
}

/// A convolution's output number `i`. A large layer can be checked at a sample of places.
pub fn convolve_at(shape: &Shape, x: &[f32], weights: &[f32], i: usize) -> f32 {
    let [_, input_channels, height, width] = shape.input();
    let [channels, inputs, taps_down, taps_across] = shape.weights();
    let [_, _, rows, columns] = shape.output();
    let image = i / (channels * rows * columns);
    let channel = i / (rows * columns) % channels;
    let group = channel / shape.layer().outputs as usize;
    let mut sum = 0.0;
    for input in 0..inputs {
        let plane = &x[(image * input_channels + group * inputs + input) * height * width..];
        let filter = &weights[(channel * inputs + input) * taps_down * taps_across..];
        for (number, weight) in under_window(shape, plane, i).zip(filter) {
            sum += f64::from(number.unwrap_or(0.0)) * f64::from(*weight);
        }
    }
    sum as f32
}

/// A whole convolution.
pub fn convolve(shape: &Shape, x: &[f32], weights: &[f32]) -> Vec<f32> {
    (0..shape.output().iter().product()).map(|i| convolve_at(shape, x, weights, i)).collect()
}

/// A whole pool, of numbers that are not NaN.
pub fn pool(pool: Pool, shape: &Shape, x: &[f32]) -> Vec<f32> {
    let layer = shape.layer();
    let [_, _, height, width] = shape.input();
    let [images, channels, rows, columns] = shape.output();
    let with_padding = |axis: Axis, place: usize| {
        window(axis, place).filter(|at| *at < i64::from(axis.input + axis.pad_after)).count()
    };
    let output = |i: usize| {
        let plane = &x[i / (rows * columns) * height * width..];
        let numbers: Vec<f32> = under_window(shape, plane, i).flatten().collect();
        let count = match pool {
            Pool::Max => return numbers.into_iter().fold(f32::NEG_INFINITY, f32::max),
            Pool::Average => numbers.len().max(1),
            Pool::AverageWithPadding => {
                with_padding(layer.down, i / columns % rows)
                    * with_padding(layer.across, i % columns)
            }
        };
        (numbers.into_iter().map(f64::from).sum::<f64>() / count as f64) as f32
    };
    (0..images * channels * rows * columns).map(output).collect()
}
