//! The host's clock measures the device only if the queue is empty at both readings. One untimed
//! run pays for loading the kernel, and the first wait clears both it and any earlier work.

use gpu::{Result, Stream};
use std::time::{Duration, Instant};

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
