//! The speeds never change, so they are copied once. The positions change only on the device, so two
//! buffers take turns at holding them. The host wants only their sum, so the device does the adding
//! and sends back 8 bytes: bring the question to the data.

use gpu::{Result, Stream};

pub fn hoist(stream: &Stream, positions: &[f32], speeds: &[f32], steps: u32) -> Result<Vec<f64>> {
    let (mut current, speeds) = (stream.clone_htod(positions)?, stream.clone_htod(speeds)?);
    let (mut next, mut sums) = (stream.alloc(positions.len())?, Vec::new());
    for _ in 0..steps {
        ops::add_into(stream, &current, &speeds, &mut next)?;
        std::mem::swap(&mut current, &mut next);
        sums.push(ops::sum(stream, &current)?);
    }
    Ok(sums)
}
