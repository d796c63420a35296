//! One token through the model with a launch for each step, six of which may be the reader's.

use crate::cache::{Cache, Vectors};
use crate::matrix::Matrix;
use crate::{Bits, Model};
use gpu::{Arg, Buffer, LaunchConfig, Module, Result, Stream, View, bf16};
use kernels::decoder;
use kernels::decoding::{LANES_A_ROW, PIECE};
use ops::each;
use std::collections::HashMap;

/// The kernels that can be swapped. Each is a lab of the same name.
pub const STEPS: [&str; 6] = ["embed", "rotate", "matrix_vector", "attend", "dequantise", "sample"];

/// Which module each of the [`STEPS`] comes from. By default all are the course's own.
#[derive(Clone, Default)]
pub struct Kernels(HashMap<String, Module>);

impl Kernels {
    // ANCHOR: swap
    /// Takes the kernel of that `name` from `module`.
    ///
    /// # Safety
    /// It must have the parameters of its namesake in `kernels::decoder`, and ask no more of a launch.
    pub unsafe fn swap(&mut self, name: &str, module: Module) {
        self.0.insert(name.into(), module);
    }

    /// # Safety
    /// As for the kernel of that name in `kernels::decoder`.
    pub(crate) unsafe fn launch(
        &self,
        stream: &Stream,
        name: &str,
        config: LaunchConfig,
        arguments: &[Arg],
    ) -> Result<()> {
        let ours = stream.device().embedded_module(&decoder::CODE)?;
        unsafe { stream.launch(self.0.get(name).unwrap_or(&ours), name, config, arguments) }
    }
    // ANCHOR_END: swap

    /// A matrix's weights as `bf16`s: its own, or else written out in `room`.
    pub(crate) fn expanded<'a>(
        &self,
        stream: &Stream,
        matrix: &'a Matrix,
        room: &'a mut Buffer<bf16>,
    ) -> Result<View<'a, bf16>> {
        let Matrix { words, scales, .. } = matrix;
        let (all, config) = (0..matrix.len(), each(matrix.len() / PIECE));
        // SAFETY: there is a thread for each piece, and room for each weight.
        match matrix.bits {
            Bits::Sixteen => return matrix.as_bf16(),
            Bits::Eight => unsafe {
                decoder::dequantise_bytes(
                    stream,
                    config,
                    words,
                    scales,
                    &mut room.slice_mut(all.clone())?,
                )?
            },
            Bits::Four => unsafe {
                let output = room.slice_mut(all.clone())?;
                let arguments = [Arg::slice(words), Arg::slice(scales), Arg::pointer(&output)];
                self.launch(stream, "dequantise", config, &arguments)?
            },
        }
        room.slice(all)
    }

    // ANCHOR: attend
    /// Attention of the `queries` to the first `positions` of a layer's cache. It leaves its
    /// probabilities in `scores`, unless it is the one from your lab.
    pub(crate) fn attend(
        &self,
        model: &Model,
        queries: View<f32>,
        (cache, layer, positions): (&Cache, usize, usize),
        [scores, output]: [&mut Buffer<f32>; 2],
    ) -> Result<()> {
        let layout = model.config.layout();
        let so_far = 0..positions * layout.key_width();
        let (keys, values) =
            (cache.keys[layer].slice(so_far.clone())?, cache.values[layer].slice(so_far)?);
        let scores = scores.slice_mut(0..positions * model.config.heads)?;
        let arguments = [
            Arg::slice(&queries),
            Arg::slice(&keys),
            Arg::slice(&values),
            Arg::value(layout.size),
            Arg::value(layout.heads / layout.key_heads),
            Arg::pointer(&scores),
            Arg::pointer(output),
        ];
        // SAFETY: there is a block for each head, and room for its scores and its output.
        unsafe {
            self.launch(&model.stream, "attend", LaunchConfig::new(layout.heads, 128), &arguments)
        }
    }
    // ANCHOR_END: attend
}

/// The kernels, and the vectors that only this way writes out.
pub(crate) struct Plain {
    kernels: Kernels,
    normed: Buffer<f32>,
    change: Buffer<f32>,
    pairs: Buffer<f32>,
    scores: Buffer<f32>,
    expanded: Buffer<bf16>,
}

/// What every step needs.
struct Steps<'a> {
    model: &'a Model,
    kernels: &'a Kernels,
    expanded: &'a mut Buffer<bf16>,
}

impl Plain {
    /// For a cache with `room` for so many positions.
    pub fn new(model: &Model, kernels: &Kernels, room: usize) -> Result<Self> {
        let (stream, config) = (&model.stream, &model.config);
        Ok(Self {
            kernels: kernels.clone(),
            normed: stream.alloc(config.width)?,
            change: stream.alloc(config.width)?,
            pairs: stream.alloc(2 * config.inner)?,
            scores: stream.alloc_zeros(config.heads * room)?,
            expanded: stream.alloc(model.room_to_expand())?,
        })
    }

    /// Queues every layer, for the token in `vectors.step`.
    pub fn token(
        &mut self,
        model: &Model,
        cache: &mut Cache,
        vectors: &mut Vectors,
        position: usize,
    ) -> Result<()> {
        let Self { kernels, normed, change, pairs, scores, expanded } = self;
        let Vectors { step, residual, heads, attended, inner, .. } = vectors;
        let mut steps = Steps { model, kernels, expanded };
        let queries = 0..model.config.layout().query_width();
        // ANCHOR: token
        steps.embed(step.slice(0..1)?, residual)?;
        for (number, layer) in model.layers.iter().enumerate() {
            // Attention: the only step in which a token learns of the others.
            steps.norm(residual, &layer.attention_norm, normed)?;
            steps.multiply(&layer.heads, normed, heads)?;
            steps.rotate(heads, cache, position)?;
            steps.remember(heads, cache, number, position)?;
            kernels.attend(
                model,
                heads.slice(queries.clone())?,
                (cache, number, position + 1),
                [scores, attended],
            )?;
            steps.multiply(&layer.output, attended, change)?;
            steps.add(change, residual)?;

            // The gated layer, which works on this token alone.
            steps.norm(residual, &layer.gated_norm, normed)?;
            steps.multiply(&layer.gate_and_up, normed, pairs)?;
            steps.gate(pairs, inner)?;
            steps.multiply(&layer.down, inner, change)?;
            steps.add(change, residual)?;
        }
        // ANCHOR_END: token
        Ok(())
    }

    /// Queues the last norm and the logits.
    pub fn logits(&mut self, model: &Model, vectors: &mut Vectors) -> Result<()> {
        let mut steps = Steps { model, kernels: &self.kernels, expanded: &mut self.expanded };
        // ANCHOR: logits
        steps.norm(&vectors.residual, &model.last_norm, &mut self.normed)?;
        steps.multiply(model.logits_matrix(), &self.normed, &mut vectors.logits)
        // ANCHOR_END: logits
    }
}

// SAFETY, throughout: each launch is as its kernel asks, and the buffers were made from one config.
impl Steps<'_> {
    // ANCHOR: embed
    fn embed(&self, token: View<u32>, output: &mut Buffer<f32>) -> Result<()> {
        let (table, width) = (self.model.table.as_bf16()?, output.len());
        let arguments = [
            Arg::slice(&table),
            Arg::slice(&token),
            Arg::value(width as u32),
            Arg::pointer(output),
        ];
        unsafe { self.kernels.launch(&self.model.stream, "embed", each(width), &arguments) }
    }
    // ANCHOR_END: embed

    fn norm(&self, x: &Buffer<f32>, gains: &Buffer<f32>, y: &mut Buffer<f32>) -> Result<()> {
        attention::rms_norm_into(&self.model.stream, x, gains, self.model.config.epsilon, y)
    }

    // ANCHOR: multiply
    fn multiply(
        &mut self,
        matrix: &Matrix,
        vector: &Buffer<f32>,
        output: &mut Buffer<f32>,
    ) -> Result<()> {
        let stream = &self.model.stream;
        let weights = self.kernels.expanded(stream, matrix, self.expanded)?;
        let arguments = [Arg::slice(&weights), Arg::slice(vector), Arg::pointer(output)];
        unsafe {
            self.kernels.launch(
                stream,
                "matrix_vector",
                each(matrix.rows * LANES_A_ROW as usize),
                &arguments,
            )
        }
    }
    // ANCHOR_END: multiply

    // ANCHOR: rotate
    /// Rotates the queries and the keys, which come before the values.
    fn rotate(&self, heads: &mut Buffer<f32>, cache: &Cache, position: usize) -> Result<()> {
        let config = &self.model.config;
        let (count, pairs) = (config.heads + config.key_heads, config.head_size / 2);
        let angles = position * pairs..(position + 1) * pairs;
        let (cosines, sines) = (cache.cosines.slice(angles.clone())?, cache.sines.slice(angles)?);
        let arguments = [
            Arg::pointer(heads),
            Arg::value(count as u32),
            Arg::slice(&cosines),
            Arg::slice(&sines),
        ];
        unsafe {
            self.kernels.launch(&self.model.stream, "rotate", each(count * pairs), &arguments)
        }
    }
    // ANCHOR_END: rotate

    // ANCHOR: remember
    /// Copies the token's keys and values to its row of a layer's cache.
    fn remember(
        &self,
        heads: &Buffer<f32>,
        cache: &mut Cache,
        layer: usize,
        position: usize,
    ) -> Result<()> {
        let (stream, layout) = (&self.model.stream, self.model.config.layout());
        let first_key = layout.query_width();
        let first_value = first_key + layout.key_width();
        let row = position * layout.key_width()..(position + 1) * layout.key_width();
        stream.memcpy_dtod(
            &heads.slice(first_key..first_value)?,
            &mut cache.keys[layer].slice_mut(row.clone())?,
        )?;
        stream.memcpy_dtod(
            &heads.slice(first_value..layout.width())?,
            &mut cache.values[layer].slice_mut(row)?,
        )
    }
    // ANCHOR_END: remember

    fn gate(&self, pairs: &Buffer<f32>, output: &mut Buffer<f32>) -> Result<()> {
        unsafe { decoder::gate(&self.model.stream, each(output.len()), pairs, output) }
    }

    fn add(&self, change: &Buffer<f32>, residual: &mut Buffer<f32>) -> Result<()> {
        unsafe { decoder::add_to(&self.model.stream, each(change.len()), change, residual) }
    }
}
