//! Pools.

use crate::{Shape, check_len};
use anyhow::{Result, ensure};
use gpu::{Buffer, Stream};
use kernels::pools;

/// What a pool makes of each window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pool {
    /// The greatest of its inputs, or NaN if one of them is.
    Max,
    /// The mean of its inputs.
    Average,
    /// The same, with its padding counted as zeros.
    AverageWithPadding,
}

/// Pools `x` into `y`. The shape must be from [`Shape::pool`].
pub fn pool_into(
    stream: &Stream,
    pool: Pool,
    shape: &Shape,
    x: &Buffer<f32>,
    y: &mut Buffer<f32>,
) -> Result<()> {
    let layer = shape.layer();
    ensure!((layer.inputs, layer.outputs) == (1, 1), "a pool takes each channel by itself");
    check_len("the input", x, &shape.input())?;
    check_len("the output", y, &shape.output())?;
    let config = ops::each(y.len());
    // SAFETY: there is a thread for each output, and the shape describes both buffers.
    unsafe {
        match pool {
            Pool::Max => pools::max_pool(stream, config, x, y, layer)?,
            Pool::Average => pools::average_pool(stream, config, x, y, layer, 0)?,
            Pool::AverageWithPadding => pools::average_pool(stream, config, x, y, layer, 1)?,
        }
    }
    Ok(())
}
