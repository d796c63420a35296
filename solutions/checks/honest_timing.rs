use anyhow::{Result, bail, ensure};
use gpu::{Device, Stream};
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

type HonestTiming =
    fn(&Stream, &dyn Fn() -> gpu::Result<()>, &dyn Fn() -> Instant) -> gpu::Result<Duration>;

/// The work is real, and the clock is not: it shows what the runs so far are said to cost.
pub fn check(device: &Device, answer: HonestTiming) -> Result<()> {
    // A stream of its own: on a GPU, other checks in this process keep the default one busy.
    let stream = device.new_stream()?;
    let buffer = RefCell::new(stream.alloc(1009)?);
    let queue = || ops::fill_uniform(&stream, 1, &mut *buffer.borrow_mut());
    for warm in [2, 7].map(Duration::from_millis) {
        let (runs, readings, epoch) = (Cell::new(0), RefCell::new(Vec::new()), Instant::now());
        let work = || queue().inspect(|()| runs.set(runs.get() + 1));
        let now = || {
            readings.borrow_mut().push((runs.get(), stream.is_idle().unwrap_or(false)));
            epoch + warm * runs.get() + Duration::from_millis(if runs.get() > 0 { 48 } else { 0 })
        };
        queue()?;
        let time = answer(&stream, &work, &now)?;
        match readings.borrow()[..] {
            [] | [_] => {
                bail!("`now()` must be called when the clock starts, and again when it stops")
            }
            [.., (_, false)] => {
                bail!("the clock was stopped while the work was still in the queue")
            }
            [(_, false), ..] => {
                bail!("the clock was started while earlier work was still in the queue")
            }
            [(0, _), ..] if time != warm => {
                bail!("the first run was timed, and it is far slower than the rest")
            }
            _ => ensure!(time == warm, "one warm run takes {warm:?}, but the answer says {time:?}"),
        }
    }
    Ok(())
}
