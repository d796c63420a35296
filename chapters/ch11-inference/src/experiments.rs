//! What a model costs as its user sees it: from the host's memory to the host's memory.

use anyhow::{Result, bail};
use arrays::Array;
use course::experiment::{Experiment, Trial};
use course::first_mismatch;
use course::recorded::Work;
use ndarray::Ix2;
use onnx::{Session, writer};

/// Its size is the matrices' side.
pub const SERVING: Experiment = Experiment {
    name: "serving",
    sizes: (96, 1024),
    bytes: |side| 20 * side * side,
    columns: &[],
    run: serving,
};
pub const ALL: [Experiment; 1] = [SERVING];

fn serving(trial: &mut Trial, n: usize) -> Result<()> {
    let (device, stream) = (&trial.stream.device().clone(), &trial.stream.clone());
    let (x, w) = (Array::random(device, &[n, n], 1)?, Array::random(device, &[n, n], 2)?);
    let session = Session::new(device, &writer::matmul(&w)?)?;
    let [x, w] = [x, w].map(|array| anyhow::Ok(array.to_ndarray()?.into_dimensionality::<Ix2>()?));
    let (x, expected) = x.and_then(|x| {
        Ok((x.iter().copied().collect::<Vec<_>>(), x.dot(&w?).into_raw_vec_and_offset().0))
    })?;
    let check = |found: &[f32]| {
        first_mismatch(&expected, found, 1e-4).map_or(Ok(()), |mismatch| bail!("{mismatch}"))
    };
    let work = Work::Unstated;
    trial.describe(format!("[1, {0}, {0}] × [{0}, {0}], and the weights already on the device", n));

    // ANCHOR: infer
    // Copies X to the device, and queues the model. The outputs stay on the device.
    let infer = |x: &[f32]| {
        let on_device = Array::from_slice(device, &[1, n, n], x)?;
        session.run(vec![on_device])
    };
    // ANCHOR_END: infer
    // ANCHOR: fresh
    let fresh = |y: &mut Vec<f32>| {
        let outputs = infer(&x)?;
        *y = outputs[0].to_vec()?;
        Ok(())
    };
    // ANCHOR_END: fresh
    // ANCHOR: serve
    let serve = |x: &[f32], y: &mut [f32]| {
        let outputs = infer(x)?;
        stream.memcpy_dtoh(outputs[0].buffer(), y)?;
        Ok(())
    };
    // ANCHOR_END: serve
    trial.contender(("into-a-new-Vec", work), &mut Vec::new(), fresh, |y| check(y))?;
    trial.contender(
        ("into-the-same-Vec", work),
        &mut vec![0.0; n * n],
        |y| serve(&x, y),
        |y| check(y),
    )?;
    // ANCHOR: pinned
    let mut pinned_x = device.alloc_pinned(n * n)?;
    let mut pinned_y = device.alloc_pinned(n * n)?;
    pinned_x.copy_from_slice(&x);
    // ANCHOR_END: pinned
    trial.contender(("pinned", work), &mut pinned_y, |y| serve(&pinned_x, y), |y| check(y))?;
    Ok(())
}
