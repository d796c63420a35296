use anyhow::{Result, ensure};
use gpu::{Activity, Buffer, Stream};
use judge::{LONG, Seen, Trial, expect_values, random_whole};
use kernels::stir::stir;
use std::cell::RefCell;

type Overlap = unsafe fn(&Stream, &Stream, &mut [(&[u32], Buffer<u32>)]) -> gpu::Result<()>;

pub fn check(trial: &Trial, answer: Overlap) -> Result<()> {
    let copier = trial.new_stream()?;
    let worker = trial.new_stream()?;
    for (len, each) in trial.sizes([(700, 257), (49_999, 2081)], (LONG, LONG / 16)) {
        let mut numbers = trial.alloc_pinned(len)?;
        numbers.copy_from_slice(&random_whole(1, len, 1..1000));
        let chunks = numbers.chunks(each).map(|chunk| Ok((chunk, copier.alloc(chunk.len())?)));
        let chunks = RefCell::new(chunks.collect::<Result<Vec<_>>>()?);
        let count = len.div_ceil(each);
        let run = || {
            // SAFETY: both streams are waited for next.
            let queued = unsafe { answer(&copier, &worker, &mut chunks.borrow_mut()) };
            queued.and(copier.synchronize()).and(worker.synchronize())
        };
        let right = |(), seen: &Seen| {
            queued_as_asked(seen)?;
            for (chunk, buffer) in chunks.borrow().iter() {
                let expected: Vec<u32> = chunk.iter().map(|x| stir(*x, 1)).collect();
                expect_values(&expected, &worker.clone_dtoh(buffer)?, 0.0)?;
            }
            Ok(())
        };
        trial.case(&format!("{count} chunks"), run, right, |seen| {
            each_waits_for_its_own(seen, count)
        })?;
    }
    Ok(())
}

fn queued_as_asked(seen: &Seen) -> Result<()> {
    // Two of the waits are the check's own.
    let waits = seen.waits - 2;
    ensure!(waits == 0, "the host waits {waits} time(s), and need not wait at all");
    let is_launch = |activity: &Activity| matches!(activity, Activity::Launch { .. });
    let mut all = seen.activities.iter().zip(&seen.streams);
    let first = seen.streams.first().copied().unwrap_or_default();
    ensure!(
        all.all(|(activity, stream)| is_launch(activity) == (*stream != first)),
        "uploads must stay on `copier`, and kernels on `worker`"
    );
    Ok(())
}

/// At best the chain is every upload and then the last kernel. One step more is let pass.
fn each_waits_for_its_own(seen: &Seen, chunks: usize) -> Result<()> {
    let chain = seen.overlap.longest_chain;
    ensure!(
        chain <= chunks as u64 + 2,
        "its longest chain of waits is {chain} uploads and kernels, and {} are enough\n\
         help: a kernel should wait for its own chunk, and for no later one",
        chunks + 1
    );
    Ok(())
}
