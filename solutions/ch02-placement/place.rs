//! An operation needs all its inputs on one device, so something has to move. Move the small
//! thing: send the work to where the large data already is. A buffer knows its own device.

use gpu::{Buffer, Result, Stream};
use ops::Shape;

/// Gives the matrix product of `a` and `b`, on the host.
pub fn place(_usual: &Stream, a: &[f32], b: &Buffer<f32>, shape: Shape) -> Result<Vec<f32>> {
    let stream = &b.device().default_stream();

    let device_a = stream.clone_htod(a)?;
    let product = ops::matmul(stream, &device_a, b, shape)?;
    stream.clone_dtoh(&product)
}
