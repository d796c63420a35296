//! Particles move along a line. One step adds each particle's speed to its position. Return the sum
//! of all the positions after each step.
//!
//! As given, the code is right, and copies every position to the host and back on every step. Get it
//! down to two copies to the device in all, and only the sum coming back from each step.
//!
//! Positions `[0, 10]` with speeds `[1, 2]` give `[13, 16, 19]` over 3 steps.

use gpu::{Result, Stream};

/// Gives the sum of all the positions after each step.
pub fn hoist(stream: &Stream, positions: &[f32], speeds: &[f32], steps: u32) -> Result<Vec<f64>> {
    let mut positions = positions.to_vec();
    let mut sums = Vec::new();
    // TODO: what has to cross on every step, and what does not?
    for _ in 0..steps {
        let current = stream.clone_htod(&positions)?;
        let device_speeds = stream.clone_htod(speeds)?;
        let mut next = stream.alloc(positions.len())?;
        ops::add_into(stream, &current, &device_speeds, &mut next)?;
        positions = stream.clone_dtoh(&next)?;

        let mut sum = 0.0;
        for position in &positions {
            sum += f64::from(*position);
        }
        sums.push(sum);
    }
    Ok(sums)
}
