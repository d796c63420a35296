//! A model's weights on a device, laid out for the kernels.

use crate::matrix::Matrix;
use crate::{Bits, Config, Tensor, Weights};
use anyhow::Result;
use gpu::{Buffer, Device, Stream, bf16};

/// A model that is ready to run.
pub struct Model {
    pub(crate) config: Config,
    pub(crate) bits: Bits,
    pub(crate) stream: Stream,
    pub(crate) table: Matrix,
    pub(crate) layers: Vec<Layer>,
    pub(crate) last_norm: Buffer<f32>,
    /// `None` if the table serves.
    untied: Option<Matrix>,
}

// ANCHOR: layer
pub(crate) struct Layer {
    pub attention_norm: Buffer<f32>,
    /// The rows that make the queries, then the keys, and then the values.
    pub heads: Matrix,
    pub output: Matrix,
    pub gated_norm: Buffer<f32>,
    /// A row of the gate, then the same row of the up, and so on.
    pub gate_and_up: Matrix,
    pub down: Matrix,
}
// ANCHOR_END: layer

// ANCHOR: interleaved
/// A row of `first`, then one of `second`, and so on.
fn interleaved(first: &[bf16], second: &[bf16], columns: usize) -> Vec<bf16> {
    let pairs = first.chunks(columns).zip(second.chunks(columns));
    pairs.flat_map(|(a, b)| [a, b]).collect::<Vec<_>>().concat()
}

/// A checkpoint rotates number `i` of a head together with number `i + size / 2`. This makes those
/// neighbours. Done to both the queries and the keys, it changes no dot product.
fn paired(matrix: &[bf16], size: usize, columns: usize) -> Vec<bf16> {
    let halves = matrix.chunks(size * columns).map(|head| head.split_at(head.len() / 2));
    halves.map(|(first, second)| interleaved(first, second, columns)).collect::<Vec<_>>().concat()
}
// ANCHOR_END: interleaved

impl Model {
    /// Puts the weights on the device, a tensor at a time. The layers' matrices are rounded to so many
    /// `bits`. The embeddings, and the matrix that makes the logits, keep 16.
    pub fn load(
        device: &Device,
        config: &Config,
        weights: &dyn Weights,
        bits: Bits,
    ) -> Result<Self> {
        config.check_fits(device, bits, 0)?;
        let stream = &device.default_stream();
        let width = config.width;
        let gains = |tensor: &Tensor| -> Result<Buffer<f32>> {
            Ok(stream.clone_htod(
                &weights.read(tensor)?.into_iter().map(f32::from).collect::<Vec<_>>(),
            )?)
        };
        let a_row_a_token = |tensor: Tensor| -> Result<Matrix> {
            let mut numbers = weights.read(&tensor)?;
            numbers.resize(config.padded_vocabulary() * width, bf16::ZERO);
            Ok(Matrix::new(stream, &numbers, width, Bits::Sixteen)?)
        };

        let mut layers = Vec::new();
        for number in 0..config.layers {
            let tensors = config.layer(number);
            let queries = paired(&weights.read(&tensors.queries)?, config.head_size, width);
            let keys = paired(&weights.read(&tensors.keys)?, config.head_size, width);
            let heads = [queries, keys, weights.read(&tensors.values)?].concat();
            let gate_and_up =
                interleaved(&weights.read(&tensors.gate)?, &weights.read(&tensors.up)?, width);
            layers.push(Layer {
                attention_norm: gains(&tensors.attention_norm)?,
                heads: Matrix::new(stream, &heads, width, bits)?,
                output: Matrix::new(
                    stream,
                    &weights.read(&tensors.output)?,
                    config.layout().query_width(),
                    bits,
                )?,
                gated_norm: gains(&tensors.gated_norm)?,
                gate_and_up: Matrix::new(stream, &gate_and_up, width, bits)?,
                down: Matrix::new(stream, &weights.read(&tensors.down)?, config.inner, bits)?,
            });
        }
        Ok(Self {
            table: a_row_a_token(config.table())?,
            untied: (!config.is_tied).then(|| a_row_a_token(config.logits_matrix())).transpose()?,
            last_norm: gains(&config.last_norm())?,
            layers,
            config: config.clone(),
            stream: stream.clone(),
            bits,
        })
    }

    /// Its shape.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The stream on which all its work is queued.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    pub(crate) fn logits_matrix(&self) -> &Matrix {
        self.untied.as_ref().unwrap_or(&self.table)
    }

    /// Room for its largest quantised matrix as `bf16`s, which is nothing at 16 bits.
    pub(crate) fn room_to_expand(&self) -> usize {
        let layer = &self.layers[0];
        if self.bits == Bits::Sixteen { 0 } else { layer.heads.len().max(layer.gate_and_up.len()) }
    }
}
