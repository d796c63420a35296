//! Filters over one channel.

use anyhow::Result;
use convolution::{filter_into, on_cpu};
use course::experiment::{Column, Experiment, Trial, columns};
use course::recorded::Work;
use course::{check_against_cpu, grouped, host_vec, section};
use gpu::{LaunchConfig, Stream};
use kernels::filters;
use pictures::Picture;
use std::path::Path;

/// A step up and a step down, under three filters.
pub fn on_a_line(stream: &Stream) -> Result<()> {
    section("A filter on a line");
    let signal = [0.0, 0.0, 8.0, 8.0, 8.0, 0.0, 0.0];
    println!("the input is {signal:?}");
    for weights in [[0.25, 0.5, 0.25], [-1.0, 0.0, 1.0], [1.0, 0.0, 0.0]] {
        // ANCHOR: line
        let input = stream.clone_htod(&signal)?;
        let on_device = stream.clone_htod(&weights)?;
        let mut output = stream.alloc(signal.len())?;
        // SAFETY: there is a thread for each input, and the output is as long.
        unsafe { filters::line(stream, ops::each(signal.len()), &input, &on_device, &mut output)? };
        // ANCHOR_END: line
        let found = stream.clone_dtoh(&output)?;
        println!("{:>17} gives {found:?}", format!("{weights:?}"));
        // A line is a picture of one row, which only the middle row of a square filter meets.
        let square = [[0.0; 3], weights, [0.0; 3]];
        let expected = on_cpu::filter(&signal, (1, signal.len()), square.as_flattened());
        anyhow::ensure!(found == expected, "the CPU gives {expected:?}");
    }
    println!("ok: all three match the CPU's");
    Ok(())
}

// ANCHOR: sobel
/// A bell curve, which smooths.
const BELL: [f32; 5] = [1.0, 4.0, 6.0, 4.0, 1.0];
/// What is after, less what is before, which finds a change.
const CHANGE: [f32; 5] = [-1.0, -2.0, 0.0, 2.0, 1.0];

/// The 5×5 filter whose weights are those for its row times those for its column.
fn square(down: [f32; 5], across: [f32; 5]) -> [f32; 25] {
    std::array::from_fn(|tap| down[tap / 5] * across[tap % 5])
}
// ANCHOR_END: sobel

/// Saves the cat under three filters, side by side.
pub fn on_a_photo(stream: &Stream) -> Result<()> {
    section("Filters on a photo");
    let cat = Picture::the_cat()?;
    let (height, width) = (cat.height as usize, cat.width as usize);
    let green: Vec<f32> =
        cat.pixels.iter().map(|pixel| f32::from(pixel.to_le_bytes()[1])).collect();
    let image = stream.clone_htod(&green)?;
    // ANCHOR: views
    // Each filter, and the scale and shift that bring its results into view.
    let views = [
        (square(BELL, BELL), 1.0 / 256.0, 0.0),
        (square(BELL, CHANGE), 1.0 / 24.0, 128.0),
        (square(CHANGE, BELL), 1.0 / 24.0, 128.0),
    ];
    // ANCHOR_END: views
    let mut pixels = vec![0; views.len() * green.len()];
    for (panel, (weights, scale, shift)) in views.into_iter().enumerate() {
        let mut output = stream.alloc(green.len())?;
        filter_into(stream, &image, &mut output, (height, width), &weights)?;
        let found = stream.clone_dtoh(&output)?;
        check_against_cpu(&on_cpu::filter(&green, (height, width), &weights), &found)?;
        for (i, number) in found.into_iter().enumerate() {
            let grey = (number * scale + shift) as u8;
            let place = (i / width * views.len() + panel) * width + i % width;
            pixels[place] = u32::from_le_bytes([grey, grey, grey, u8::MAX]);
        }
    }
    Picture::grey(pixels, views.len() as u32 * cat.width, cat.height)
        .save(Path::new("filtered.png"))?;
    println!(
        "saved filtered.png: a blur, changes from left to right, and changes from top to bottom"
    );
    Ok(())
}

const SHARED_LOADS: Column = ("shared loads", |c| grouped(c.shared_load_requests));
const GLOBAL_LOADS: Column = ("global loads", |c| grouped(c.global_load_requests));
const FLOPS: Column = ("flops", |c| grouped(c.flops));

/// Its size is the picture's side.
pub const FILTER: Experiment = Experiment {
    name: "filter",
    sizes: (128, 8192),
    bytes: |side| 16 * side * side,
    columns: &[GLOBAL_LOADS, SHARED_LOADS, FLOPS, columns::INSTRUCTIONS],
    run: filter,
};

fn filter(trial: &mut Trial, n: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    trial.describe(format!("a 5×5 filter on {0}×{0} numbers", grouped(n as u64)));
    let weights = square(BELL, CHANGE);
    // Small whole numbers add up exactly, in any order.
    let numbers = host_vec(n * n, |i| (256.0 * ops::uniform(1, i as u64)).floor())?;
    let expected = on_cpu::filter(&numbers, (n, n), &weights);
    let image = stream.clone_htod(&numbers)?;
    let output = &mut stream.alloc(n * n)?;
    let work = Work::Bytes(8 * n * n);

    // ANCHOR: launch
    let side = n as u32;
    let config = LaunchConfig::new((side.div_ceil(32), side.div_ceil(8)), (32, 8));
    // ANCHOR_END: launch
    let in_global = stream.clone_htod(&weights)?;
    trial.compare(("naive", work), (output, &expected), |output| {
        // SAFETY: there is a block of 32×8 threads for each 32×8 pixels, here and below.
        unsafe { filters::naive(stream, config, &image, &in_global, output, side, side) }
    })?;
    // ANCHOR: set_weights
    filters::set_weights(stream, &weights)?;
    // ANCHOR_END: set_weights
    trial.compare(("constant", work), (output, &expected), |output| unsafe {
        filters::constant(stream, config, &image, output, side, side)
    })?;
    trial.compare(("tiled", work), (output, &expected), |output| unsafe {
        filters::tiled(stream, config, &image, output, side, side)
    })?;

    let bell = stream.clone_htod(&BELL)?;
    let change = stream.clone_htod(&CHANGE)?;
    let mut between = stream.alloc(n * n)?;
    trial.compare(("separable", work), (output, &expected), |output| unsafe {
        // ANCHOR: separable
        filters::across(stream, config, &image, &change, &mut between, side, side)?;
        filters::down(stream, config, &between, &bell, output, side, side)
        // ANCHOR_END: separable
    })?;
    trial.compare(("tuned", work), (output, &expected), |output| {
        filter_into(stream, &image, output, (n, n), &weights)
            .map_err(|error| gpu::Error::Shape(error.to_string()))
    })?;
    trial.copy(&image)
}
