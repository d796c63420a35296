//! Safe kernels on matrices, and those whose threads work together.

#![forbid(unsafe_code)]

use crate::{launches, on_cpu};
use anyhow::Result;
use course::{check_against_cpu, preview, section};
use gpu::{LaunchConfig, Stream};
use kernels::safe_blocks;

/// Prints a small matrix, a row to a line.
fn show<T: std::fmt::Debug>(title: &str, numbers: &[T], columns: usize) {
    println!("{title}");
    for row in numbers.chunks(columns) {
        println!("  {row:3?}");
    }
}

/// One white pixel on black, before and after the blur.
pub fn blurring(stream: &Stream) -> Result<()> {
    section("Blur");
    let (rows, columns) = (5, 7);
    let mut pixels = vec![u32::from_le_bytes([0, 0, 0, 255]); rows * columns];
    pixels[2 * columns + 3] = u32::MAX;
    let mut output = stream.alloc(pixels.len())?;
    launches::blur(stream, &stream.clone_htod(&pixels)?, &mut output, (rows, columns))?;
    let blurred = stream.clone_dtoh(&output)?;
    let greys: Vec<u8> = blurred.iter().map(|pixel| pixel.to_le_bytes()[0]).collect();
    show("one white pixel, in 5 rows of 7, spreads to", &greys, columns);
    check_against_cpu(&pictures::blur_on_cpu(&pixels, columns as u32), &blurred)
}

/// A block for each row: one number from each, and then a whole row.
pub fn rows(stream: &Stream) -> Result<()> {
    section("Row sums");
    let shape = (3, 4);
    let numbers = [3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0, 5.0, 3.0, 5.0, 8.0];
    let input = stream.clone_htod(&numbers)?;
    let mut sums = stream.alloc(3)?;
    launches::row_sums(stream, &input, &mut sums, shape)?;
    let sums = stream.clone_dtoh(&sums)?;
    show("the rows of", &numbers, 4);
    println!("add up to {sums:?}");
    check_against_cpu(&on_cpu::row_sums(&numbers, shape), &sums)?;

    section("Whole rows");
    let mut output = stream.alloc(numbers.len())?;
    // ANCHOR: above_least
    let config = LaunchConfig::new(3, 64);
    safe_blocks::above_least(stream, config, (&input, shape), (&mut output, shape))?;
    // ANCHOR_END: above_least
    let lowered = stream.clone_dtoh(&output)?;
    show("less each row's smallest number, they are", &lowered, 4);
    check_against_cpu(&on_cpu::above_least(&numbers, shape), &lowered)
}

/// Three uses of a shared tile.
pub fn tiles(stream: &Stream) -> Result<()> {
    section("Reverse");
    let run: Vec<u32> = (0..64).collect();
    let mut output = stream.alloc(64)?;
    let input = stream.clone_htod(&run)?;
    safe_blocks::reverse(stream, LaunchConfig::new(1, 64), &input, &mut output)?;
    let reversed = stream.clone_dtoh(&output)?;
    println!("{} became {}", preview(&run), preview(&reversed));
    check_against_cpu(&(0..64).rev().collect::<Vec<u32>>(), &reversed)?;

    section("Transpose");
    let numbers = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let a = stream.clone_htod(&numbers)?;
    let mut b = stream.alloc(6)?;
    launches::transpose(stream, &a, &mut b, (2, 3))?;
    let transposed = stream.clone_dtoh(&b)?;
    show("the transpose of", &numbers, 3);
    show("is", &transposed, 2);
    check_against_cpu(&on_cpu::transpose(&numbers, (2, 3)), &transposed)?;

    section("Product");
    let mut c = stream.alloc(4)?;
    launches::product(stream, &a, &b, &mut c, [2, 3, 2])?;
    let product = stream.clone_dtoh(&c)?;
    show("that matrix times its transpose is", &product, 2);
    check_against_cpu(&on_cpu::product(&numbers, &transposed, [2, 3, 2]), &product)
}

/// A histogram of some text.
pub fn counting(stream: &Stream) -> Result<()> {
    section("Histogram");
    let text = "she sells sea shells";
    let mut counts = stream.alloc(256)?;
    launches::histogram(stream, &stream.clone_htod(text.as_bytes())?, &mut counts)?;
    let counts = stream.clone_dtoh(&counts)?;
    let of_letter = |letter: char| format!("{letter} {}", counts[letter as usize]);
    println!("{text:?} has {}", ['s', 'e', 'l', 'h', 'a'].map(of_letter).join(", "));
    check_against_cpu(&on_cpu::histogram(text.as_bytes()), &counts)
}
