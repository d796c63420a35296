use anyhow::{Result, ensure};
use gpu::{Activity, Buffer, Device, Stream};
use judge::{expect_values, random_whole};
use kernels::stir::stir;

type Overlap = unsafe fn(&Stream, &Stream, &mut [(&[u32], Buffer<u32>)]) -> gpu::Result<()>;

pub fn check(device: &Device, answer: Overlap) -> Result<()> {
    let (copier, worker, numbers) =
        (device.new_stream()?, device.new_stream()?, random_whole(1, 700, 1..1000));
    let chunks = numbers.chunks(257).map(|chunk| Ok((chunk, copier.alloc(chunk.len())?)));
    let mut chunks = chunks.collect::<Result<Vec<_>>>()?;
    // SAFETY: both streams are waited for next.
    let (queued, log) = device.logged(|| unsafe { answer(&copier, &worker, &mut chunks) });
    queued.and(copier.synchronize()).and(worker.synchronize())?;
    ensure!(log.waits == 0, "the host waits {} time(s), and need not wait at all", log.waits);
    let is_launch = |activity: &Activity| matches!(activity, Activity::Launch { .. });
    let mut all = log.activities.iter().zip(&log.streams);
    let first = log.streams.first().copied().unwrap_or_default();
    ensure!(
        all.all(|(activity, stream)| is_launch(activity) == (*stream != first)),
        "uploads must stay on `copier`, and kernels on `worker`"
    );
    for (chunk, buffer) in &chunks {
        expect_values(
            &chunk.iter().map(|x| stir(*x, 1)).collect::<Vec<_>>(),
            &worker.clone_dtoh(buffer)?,
            0.0,
        )?;
    }
    Ok(())
}
