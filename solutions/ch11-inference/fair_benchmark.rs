//! Both copies are inside the stopwatch, and the copy back also waits for the kernels. The median
//! passes over a run that the computer happened to interrupt; a mean of the example's would be
//! 24 ms.

use anyhow::Result;
use arrays::Array;
use gpu::Device;
use onnx::Session;
use std::time::Duration;

/// Some work to time: a reference to a closure that takes nothing, and may fail.
type Work<'w> = &'w dyn Fn() -> Result<()>;
/// A function that runs such work once, and gives its time. Call it as `stopwatch(&work)`.
type Stopwatch<'s> = &'s mut dyn FnMut(Work) -> Result<Duration>;

/// How many runs to time, counting the cold one.
const RUNS: usize = 6;

/// Gives the time that `session` takes on `x`, as its user sees it.
pub fn fair_benchmark(
    device: &Device,
    session: &Session,
    x: &[f32],
    stopwatch: Stopwatch,
) -> Result<Duration> {
    // One whole inference: copy in, run, and copy out.
    let infer = || {
        let input = Array::from_slice(device, &[x.len()], x)?;
        let outputs = session.run(vec![input])?;
        let _on_host = outputs[0].to_vec()?;
        Ok(())
    };

    let mut times = Vec::new();
    for _ in 0..RUNS {
        times.push(stopwatch(&infer)?);
    }

    // Throw the cold run away, and take the middle of the other five.
    times.remove(0);
    times.sort();
    let median = times[2];
    Ok(median)
}
