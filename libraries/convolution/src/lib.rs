//! Filters, convolutional layers and pools on a device, each with a reference for the CPU.
//!
//! A function whose name ends in `_into` checks its buffers, queues its work and returns.

#![warn(missing_docs)]

mod filter;
mod layer;
pub mod on_cpu;
mod pool;
mod shape;

pub use filter::filter_into;
pub use kernels::layer::{Axis, Layer};
pub use layer::{Ending, Plan, convolve_into};
pub use pool::{Pool, pool_into};
pub use shape::{MOST_NUMBERS, Shape, Slide};

use anyhow::{Result, ensure};
use gpu::Buffer;

fn check_len(name: &str, buffer: &Buffer<f32>, sides: &[usize]) -> Result<()> {
    let wanted = sides.iter().fold(1usize, |all, side| all.saturating_mul(*side));
    let found = buffer.len();
    ensure!(found == wanted, "{name} should have the shape {sides:?}, but has {found} numbers");
    Ok(())
}
