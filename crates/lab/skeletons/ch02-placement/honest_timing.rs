//! Return how long one warm run of `work` takes. Calling `work()` queues it on `stream`. Read the
//! time with `now()`, which stands in for `Instant::now()` so that the check can watch.
//!
//! As given, the code reports a wonderful time. It has three faults: the stream may still be busy with
//! earlier work, the first run of anything is slow, and queued is not done.
//!
//! If earlier work needs 30 ms more, the first run takes 50 ms and later runs take 2 ms, the answer
//! is 2 ms.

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
    // TODO: make this honest.
    let start = now();
    work()?;
    Ok(now() - start)
}
