//! The mistakes that still compile. Each is a refused launch or a clean panic, with no help from the simulator.

#![forbid(unsafe_code)]

use anyhow::Result;
use course::{expect_a_finding, section};
use gpu::{LaunchConfig, Stream};
use kernels::{safe_lists, safe_mistakes};

/// Launches that break a contract, so that nothing runs.
pub fn refused_launches(stream: &Stream) -> Result<()> {
    let input = stream.clone_htod(&[1.0; 1000])?;
    let mut output = stream.alloc(1000)?;

    section("Too few threads");
    // ANCHOR: too_few
    let rounded_down = LaunchConfig::new(1000 / 256, 256);
    let outcome = safe_lists::double(stream, rounded_down, &input, &mut output);
    // ANCHOR_END: too_few
    expect_a_finding(outcome)?;

    section("Two dimensions");
    // ANCHOR: two_dimensions
    let two_rows_of_threads = LaunchConfig::new(4, (256, 2));
    let outcome = safe_lists::double(stream, two_rows_of_threads, &input, &mut output);
    // ANCHOR_END: two_dimensions
    expect_a_finding(outcome)?;

    let config = LaunchConfig::new(4, 256);
    section("Unequal lengths");
    // ANCHOR: unequal
    let short = input.slice(0..999)?;
    let outcome = safe_lists::add(stream, config, &input, &short, &mut output);
    // ANCHOR_END: unequal
    expect_a_finding(outcome)?;

    section("Never filled");
    // ANCHOR: never_filled
    let never_filled = stream.alloc(1000)?;
    let outcome = safe_lists::double(stream, config, &never_filled, &mut output);
    // ANCHOR_END: never_filled
    expect_a_finding(outcome)
}

/// Kernels that stop themselves.
pub fn clean_panics(stream: &Stream) -> Result<()> {
    section("A short input");
    // ANCHOR: short_input
    let input = stream.clone_htod(&[1.0; 3])?;
    let mut output = stream.alloc(4)?;
    safe_lists::double(stream, LaunchConfig::new(1, 4), &input, &mut output)?;
    let outcome = stream.synchronize();
    // ANCHOR_END: short_input
    expect_a_finding(outcome)?;

    let one_block = LaunchConfig::new(1, 64);
    let mut output = stream.alloc(50)?;
    section("An early return");
    safe_mistakes::early_return(stream, one_block, &mut output)?;
    expect_a_finding(stream.synchronize())?;

    section("A barrier in a branch");
    safe_mistakes::barrier_in_a_branch(stream, one_block, &mut stream.alloc(1)?)?;
    expect_a_finding(stream.synchronize())?;

    section("A panic before a barrier");
    let input = stream.clone_htod(&[7; 50])?;
    safe_mistakes::panic_before_a_barrier(stream, one_block, &input, &mut output)?;
    expect_a_finding(stream.synchronize())
}
