//! It is two products and two element-wise steps, all queued and none waited for. The rate and 2/n
//! are multiplied on the host, where they are one number, and applied to the slope, which is far
//! shorter than the errors.

use anyhow::Result;
use arrays::Array;

pub fn gradient_step(x: &Array, y: &Array, w: &mut Array, rate: f32) -> Result<()> {
    let n = x.shape()[0] as f32;
    let errors = (&x.dot(w)? - y)?;
    let slope = x.t().dot(&errors)?;
    w.sub_in_place(&(&slope * (rate * 2.0 / n))?)
}
