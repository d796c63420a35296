//! Both copies are inside the stopwatch, and the copy back also waits for the kernels. The median
//! passes over a run that the computer happened to interrupt; a mean of the example's would be 24
//! ms.

use anyhow::Result;
use arrays::Array;
use gpu::Device;
use onnx::Session;
use std::time::Duration;

type Stopwatch<'s> = &'s mut dyn FnMut(&dyn Fn() -> Result<()>) -> Result<Duration>;

pub fn fair_benchmark(
    device: &Device,
    session: &Session,
    x: &[f32],
    stopwatch: Stopwatch,
) -> Result<Duration> {
    let infer = || {
        let input = Array::from_slice(device, &[x.len()], x)?;
        session.run(vec![input])?[0].to_vec().map(drop)
    };
    let mut times = (0..6).map(|_| stopwatch(&infer)).collect::<Result<Vec<_>>>()?;
    times.remove(0);
    times.sort();
    Ok(times[2])
}
