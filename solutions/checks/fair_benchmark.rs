use anyhow::{Context, Result, ensure};
use gpu::Device;
use judge::random;
use onnx::{Model, Session};
use std::time::Duration;

type Stopwatch<'s> = &'s mut dyn FnMut(&dyn Fn() -> Result<()>) -> Result<Duration>;

/// The stopwatch's times are made up, so that the verdict does not depend on the computer's speed.
pub fn check(
    device: &Device,
    answer: fn(&Device, &Session, &[f32], Stopwatch) -> Result<Duration>,
) -> Result<()> {
    let model = Model::default().input("x", "len").output("y", "len").node("Relu", &["x"], "y");
    let (session, x) = (Session::new(device, &model)?, random(1, 33, -1.0..1.0));
    for (times, median) in
        [([900, 12, 10, 80, 11, 9], 11), ([700, 5, 6, 3, 90, 7], 6), ([1, 5, 6, 3, 90, 7], 6)]
    {
        let mut left = times.into_iter();
        let mut stopwatch = |work: &dyn Fn() -> Result<()>| {
            let (result, log) = device.logged(work);
            result?;
            ensure!(
                log.uploads() == [132],
                "a timed run should copy the input to the device, once"
            );
            ensure!(
                log.launches().iter().any(|launch| launch.0 == "relu"),
                "a timed run should run the model"
            );
            ensure!(
                log.downloads() == [132],
                "in a timed run, the result never comes back to the host"
            );
            left.next().map(Duration::from_millis).context("six runs are enough")
        };
        let found = answer(device, &session, &x, &mut stopwatch)?;
        ensure!(
            found == Duration::from_millis(median),
            "with runs of {times:?} ms, the answer should be {median}ms, but is {found:?}"
        );
    }
    Ok(())
}
