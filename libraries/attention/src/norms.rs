//! Layer norm and RMS norm, and their gradients.

use crate::rows::{Held, a_block_a_row, count_rows};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream};
use kernels::held_rows::{
    layer_norm_long, layer_norm_longragged, layer_norm_medium, layer_norm_ragged, layer_norm_short,
    rms_norm_long, rms_norm_longragged, rms_norm_medium, rms_norm_ragged, rms_norm_short,
};
use kernels::norms;

/// Gives each row a mean square of 1, and then each column its gain. A row is as long as `gain`.
pub fn rms_norm_into(
    stream: &Stream,
    x: &impl DeviceSlice<f32>,
    gain: &impl DeviceSlice<f32>,
    epsilon: f32,
    y: &mut impl DeviceSliceMut<f32>,
) -> Result<()> {
    let width = gain.as_view().len();
    let buffers = [x.as_view(), y.as_view(), gain.as_view()];
    let count = count_rows("RMS norm", &buffers[..2], width)?;
    let launchers =
        [rms_norm_short, rms_norm_medium, rms_norm_long, rms_norm_ragged, rms_norm_longragged];
    // SAFETY: each launch is as its kernel asks, and the lengths have been checked.
    match Held::choose(count, width, &buffers) {
        _ if count == 0 => Ok(()),
        Some(Held { holding, config, rows }) => unsafe {
            launchers[holding](stream, config, x, gain, epsilon, y, rows)
        },
        None => unsafe {
            norms::rms_norm(stream, a_block_a_row(count, width), x, gain, epsilon, y)
        },
    }
}

/// Gives each row a mean of 0 and a variance of 1, and then each column its gain and its bias.
pub fn layer_norm_into(
    stream: &Stream,
    x: &impl DeviceSlice<f32>,
    (gain, bias): (&impl DeviceSlice<f32>, &impl DeviceSlice<f32>),
    epsilon: f32,
    y: &mut impl DeviceSliceMut<f32>,
) -> Result<()> {
    let (width, biases) = (gain.as_view().len(), bias.as_view().len());
    if biases != width {
        return Err(Error::Shape(format!(
            "layer norm was given {width} gains, but {biases} biases"
        )));
    }
    let buffers = [x.as_view(), y.as_view(), gain.as_view(), bias.as_view()];
    let count = count_rows("layer norm", &buffers[..2], width)?;
    let launchers = [
        layer_norm_short,
        layer_norm_medium,
        layer_norm_long,
        layer_norm_ragged,
        layer_norm_longragged,
    ];
    // SAFETY: each launch is as its kernel asks, and the lengths have been checked.
    match Held::choose(count, width, &buffers) {
        _ if count == 0 => Ok(()),
        Some(Held { holding, config, rows }) => unsafe {
            launchers[holding](stream, config, x, gain, bias, epsilon, y, rows)
        },
        None => unsafe {
            norms::layer_norm(stream, a_block_a_row(count, width), x, gain, bias, epsilon, y)
        },
    }
}

/// Which of the two norms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Norm {
    /// It takes away each row's mean.
    Layer,
    /// It does not.
    Rms,
}

/// The gradients of a loss by a norm's inputs.
pub struct Gradients {
    /// By each number of `x`.
    pub x: Buffer<f32>,
    /// By each gain.
    pub gain: Buffer<f32>,
    /// By each bias, which RMS norm does not have.
    pub bias: Buffer<f32>,
}

impl Norm {
    // ANCHOR: backward
    /// The backward pass, from `dy`, the gradient by each output. It takes two numbers a row, and up to
    /// 512 a column, from the stream's pool.
    pub fn backward(
        self,
        stream: &Stream,
        x: &impl DeviceSlice<f32>,
        gain: &impl DeviceSlice<f32>,
        epsilon: f32,
        dy: &impl DeviceSlice<f32>,
    ) -> Result<Gradients> {
        const MOST_PARTS: usize = 256;
        let width = gain.as_view().len();
        let rows = count_rows("a norm's backward pass", &[x.as_view(), dy.as_view()], width)?;
        let (d_gain, d_bias) = (stream.alloc_zeros(width)?, stream.alloc_zeros(width)?);
        let mut gradients =
            Gradients { x: stream.alloc(rows * width)?, gain: d_gain, bias: d_bias };
        if rows == 0 {
            return Ok(gradients);
        }

        let pool = stream.pooled()?;
        let parts = rows.div_ceil(16).min(MOST_PARTS);
        let mut spreads = pool.alloc(rows)?;
        let (mut gain_parts, mut bias_parts) =
            (pool.alloc(parts * width)?, pool.alloc(parts * width)?);
        let by_rows = a_block_a_row(rows, width);
        let by_columns = LaunchConfig::new((width.div_ceil(128) as u32, parts as u32), 128);
        let is_centred = u32::from(self == Self::Layer);
        // SAFETY: each launch is as its kernel asks, and the lengths have been checked.
        unsafe {
            norms::backward_rows(
                stream,
                by_rows,
                x,
                gain,
                dy,
                epsilon,
                is_centred,
                &mut gradients.x,
                &mut spreads,
            )?;
            norms::backward_columns(
                stream,
                by_columns,
                x,
                dy,
                &spreads,
                width,
                &mut gain_parts,
                &mut bias_parts,
            )?;
        }
        ops::sum_axis_into(stream, &gain_parts, &mut gradients.gain, [1, parts, width], 1.0)?;
        ops::sum_axis_into(stream, &bias_parts, &mut gradients.bias, [1, parts, width], 1.0)?;
        Ok(gradients)
    }
    // ANCHOR_END: backward
}
