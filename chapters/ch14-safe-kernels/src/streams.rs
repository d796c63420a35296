//! A buffer that a second stream uses while a safe kernel is still in the first's queue.

#![forbid(unsafe_code)]

use anyhow::Result;
use course::{check_against_cpu, preview, section};
use gpu::{Device, LaunchConfig};
use kernels::safe_lists;

/// Doubles on one stream and again on another, with no event between them.
pub fn two_streams(device: &Device) -> Result<()> {
    section("Two streams");
    let config = LaunchConfig::new(4, 256);
    // ANCHOR: two_streams
    let first = device.new_stream()?;
    let second = device.new_stream()?;
    let ones = first.clone_htod(&[1.0; 1000])?;
    let mut twos = first.alloc(1000)?;
    let mut fours = first.alloc(1000)?;
    safe_lists::double(&first, config, &ones, &mut twos)?;
    // The borrow of `twos` has ended, but the kernel that writes it may not have begun.
    safe_lists::double(&second, config, &twos, &mut fours)?;
    let result = second.clone_dtoh(&fours)?;
    // ANCHOR_END: two_streams
    println!("the second stream made {}", preview(&result));
    check_against_cpu(&[4.0; 1000], &result)
}
