//! Say how long a model takes as its user sees it: from numbers in the host's memory to a result in
//! the host's memory. `stopwatch` runs what it is given once, and says how long that took.
//!
//! Time six runs. Throw the first away, since it loads the kernels, and return the median of the
//! rest.
//!
//! If the runs take 900, 12, 10, 80, 11 and 9 ms, the answer is 11 ms.

use anyhow::Result;
use arrays::Array;
use gpu::Device;
use onnx::Session;
use std::time::Duration;

/// Some work to time: a reference to a closure that takes nothing, and may fail.
type Work<'w> = &'w dyn Fn() -> Result<()>;
/// A function that runs such work once, and gives its time. Call it as `stopwatch(&work)`.
type Stopwatch<'s> = &'s mut dyn FnMut(Work) -> Result<Duration>;

/// Gives the time that `session` takes on `x`, as its user sees it.
pub fn fair_benchmark(
    device: &Device,
    session: &Session,
    x: &[f32],
    stopwatch: Stopwatch,
) -> Result<Duration> {
    // TODO: this times one cold run, and leaves out both copies.
    let input = Array::from_slice(device, &[x.len()], x)?;
    let infer = || {
        let inputs = vec![input.to_owned()?];
        let _outputs = session.run(inputs)?;
        Ok(())
    };
    stopwatch(&infer)
}
