//! The speeds never change, so they are copied once. The positions change only on the device, so two
//! buffers take turns at holding them. The host wants only their sum, so the device does the adding
//! and sends back 8 bytes: bring the question to the data.

use gpu::{Result, Stream};

/// Gives the sum of all the positions after each step.
pub fn hoist(stream: &Stream, positions: &[f32], speeds: &[f32], steps: u32) -> Result<Vec<f64>> {
    let mut current = stream.clone_htod(positions)?;
    let device_speeds = stream.clone_htod(speeds)?;
    let mut next = stream.alloc(positions.len())?;

    let mut sums = Vec::new();
    for _ in 0..steps {
        ops::add_into(stream, &current, &device_speeds, &mut next)?;
        // This swaps which buffer has which name. It copies no numbers.
        std::mem::swap(&mut current, &mut next);
        let sum = ops::sum(stream, &current)?;
        sums.push(sum);
    }
    Ok(sums)
}
