//! Multiply `a` by `b`, and return the product. `a` is small, and on the host. `b` is large, and
//! already on some device, which may not be the one that the `usual` stream belongs to.
//!
//! As given, the code fails when the two differ. Make it work wherever `b` is, without copying `b`.
//!
//! With `a` = `[1, 2]` (1×2) and `b` = `[3, 4, 5, 6]` (2×2) on `sim:1`, the product `[13, 16]` should
//! be worked out on `sim:1`.

use gpu::{Buffer, Result, Stream};
use ops::Shape;

/// Gives the matrix product of `a` and `b`, on the host.
pub fn place(usual: &Stream, a: &[f32], b: &Buffer<f32>, shape: Shape) -> Result<Vec<f32>> {
    // TODO: choose where the work happens.
    let stream = usual;

    let device_a = stream.clone_htod(a)?;
    let product = ops::matmul(stream, &device_a, b, shape)?;
    stream.clone_dtoh(&product)
}
