//! The first safe kernels.

#![forbid(unsafe_code)]

use anyhow::Result;
use course::{check_against_cpu, preview, section};
use gpu::{LaunchConfig, Stream};
use kernels::safe_lists;

/// Chapter 3's `double`, with no `unsafe` on either side.
pub fn doubling(stream: &Stream) -> Result<()> {
    section("A safe kernel");
    // ANCHOR: double
    let numbers: Vec<f32> = (1..=1000).map(|number| number as f32).collect();
    let input = stream.clone_htod(&numbers)?;
    let mut output = stream.alloc(1000)?;
    safe_lists::double(stream, LaunchConfig::new(4, 256), &input, &mut output)?;
    let doubled = stream.clone_dtoh(&output)?;
    // ANCHOR_END: double
    println!("{} became {}", preview(&numbers), preview(&doubled));
    let expected: Vec<f32> = numbers.iter().map(|number| 2.0 * number).collect();
    check_against_cpu(&expected, &doubled)
}

/// One buffer that is read and written, by far fewer threads than it has numbers.
pub fn in_place(stream: &Stream) -> Result<()> {
    section("In place");
    let before: Vec<f32> = (1..=1000).map(|number| number as f32).collect();
    // ANCHOR: scale
    let mut numbers = stream.clone_htod(&before)?;
    safe_lists::scale(stream, LaunchConfig::new(2, 32), 0.5, &mut numbers)?;
    // ANCHOR_END: scale
    let after = stream.clone_dtoh(&numbers)?;
    println!("with 64 threads, {} became {}", preview(&before), preview(&after));
    let expected: Vec<f32> = before.iter().map(|number| 0.5 * number).collect();
    check_against_cpu(&expected, &after)
}
