//! The host's clock measures the device only if the queue is empty at both readings. One untimed
//! run pays for loading the kernel, and the first wait clears both it and any earlier work.

use gpu::{Result, Stream};
use std::time::{Duration, Instant};

/// Gives the time of one warm run of `work`.
///
/// `work` and `now` are functions, handed in as you would in Python. `&dyn Fn() -> Instant` means
/// "something that takes no arguments and gives an `Instant`", so call it as `now()`.
pub fn honest_timing(
    stream: &Stream,
    work: &dyn Fn() -> Result<()>,
    now: &dyn Fn() -> Instant,
) -> Result<Duration> {
    work()?; // warm up
    stream.synchronize()?; // start from an empty queue

    let start = now();
    work()?;
    stream.synchronize()?; // wait until it is done
    Ok(now() - start)
}
