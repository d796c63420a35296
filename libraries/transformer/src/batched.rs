//! Many tokens through the model at once, on the tensor cores, with their vectors rounded to `bf16`.

use crate::cache::Cache;
use crate::matrix::Matrix;
use crate::{Kernels, Model};
use anyhow::{bail, ensure};
use attention::Inputs;
use gpu::{Buffer, LaunchConfig, Result, Stream, bf16};
use kernels::{decoder, prompt};
use ops::each;

/// The most tokens that are worth reading at once.
pub(crate) const MOST_TOKENS: usize = 2048;

/// Fails unless FlashAttention takes the model's heads, and the device has tensor cores for `bf16`.
pub(crate) fn check_possible(model: &Model) -> anyhow::Result<()> {
    let size = model.config.head_size;
    ensure!(
        [64, 128].contains(&size),
        "reading tokens together needs heads of 64 or 128, not {size}"
    );
    let device = model.stream.device();
    let card = device.properties();
    let (major, minor) = card.compute_capability;
    if device.is_simulator() || major >= 8 {
        return Ok(());
    }
    let name = &card.name;
    bail!(gpu::Error::TooOld(format!(
        "reading tokens together needs a GPU of compute capability 8.0 or later, and the {name} has {major}.{minor}"
    )))
}

/// Some tokens that are on their way through the layers.
struct Batch<'a> {
    model: &'a Model,
    /// The model's stream, with its buffers taken from the pool.
    stream: Stream,
    first_position: usize,
    tokens: usize,
    expanded: Buffer<bf16>,
}

/// Puts the keys and the values of `tokens` in the cache, from `first_position` on.
pub(crate) fn read(
    model: &Model,
    cache: &mut Cache,
    tokens: &[u32],
    first_position: usize,
) -> Result<()> {
    let stream = model.stream.pooled()?;
    let expanded = stream.alloc(model.room_to_expand())?;
    let mut batch = Batch { model, stream, first_position, tokens: tokens.len(), expanded };
    // ANCHOR: read
    let mut residual = batch.embed(tokens)?;
    for (number, layer) in model.layers.iter().enumerate() {
        let heads = batch.multiply(&batch.norm(&residual, &layer.attention_norm)?, &layer.heads)?;
        let attended = batch.attend(&heads, cache, number)?;
        let change = batch.multiply(&attended, &layer.output)?;
        batch.add(&change, &mut residual)?;

        let pairs =
            batch.multiply(&batch.norm(&residual, &layer.gated_norm)?, &layer.gate_and_up)?;
        let change = batch.multiply(&batch.gate(&pairs)?, &layer.down)?;
        batch.add(&change, &mut residual)?;
    }
    // ANCHOR_END: read
    Ok(())
}

// SAFETY, throughout: each launch is as its kernel asks, and each output is made to fit.
impl Batch<'_> {
    fn embed(&self, tokens: &[u32]) -> Result<Buffer<f32>> {
        let (stream, width) = (&self.stream, self.model.config.width);
        let (tokens, table) = (stream.clone_htod(tokens)?, self.model.table.as_bf16()?);
        let mut rows = stream.alloc(self.tokens * width)?;
        unsafe {
            decoder::embed(stream, each(rows.len()), &table, &tokens, width as u32, &mut rows)?
        };
        Ok(rows)
    }

    fn norm(&self, x: &Buffer<f32>, gains: &Buffer<f32>) -> Result<Buffer<bf16>> {
        let stream = &self.stream;
        let (mut normed, mut rounded) = (stream.alloc(x.len())?, stream.alloc(x.len())?);
        attention::rms_norm_into(stream, x, gains, self.model.config.epsilon, &mut normed)?;
        unsafe { prompt::narrow(stream, each(x.len() / 2), &normed, &mut rounded)? };
        Ok(rounded)
    }

    // ANCHOR: multiply
    /// A row of `x` for each token, times the weights: each weight is read once, and used for them all.
    fn multiply(&mut self, x: &Buffer<bf16>, matrix: &Matrix) -> Result<Buffer<f32>> {
        let weights = Kernels::default().expanded(&self.stream, matrix, &mut self.expanded)?;
        let shape = ops::Shape::new(self.tokens, matrix.columns, matrix.rows).with_b_transposed();
        let mut product = self.stream.alloc(self.tokens * matrix.rows)?;
        ops::matmul_bf16_into(&self.stream, x, &weights, &mut product, shape)?;
        Ok(product)
    }
    // ANCHOR_END: multiply

    /// Rotates, fills these tokens' rows of a layer's cache, and attends to all of it so far.
    fn attend(&self, heads: &Buffer<f32>, cache: &mut Cache, layer: usize) -> Result<Buffer<bf16>> {
        let (stream, config, layout) =
            (&self.stream, &self.model.config, self.model.config.layout());
        let positions = self.first_position + self.tokens;
        let own_rows = |width: usize| self.first_position * width..positions * width;
        let each_pair = |tokens: usize, width: usize| {
            LaunchConfig::new((tokens as u32, width.div_ceil(512) as u32), 256)
        };
        let shape = attention::Shape {
            heads: config.heads,
            key_heads: config.key_heads,
            queries: self.tokens,
            keys: positions,
            size: config.head_size,
            is_causal: true,
        };

        let angles = own_rows(config.head_size / 2);
        let (cosines, sines) = (&cache.cosines.slice(angles.clone())?, &cache.sines.slice(angles)?);
        let keys = &mut cache.keys[layer].slice_mut(own_rows(layout.key_width()))?;
        let values = &mut cache.values[layer].slice_mut(own_rows(layout.key_width()))?;
        let mut q = stream.alloc(shape.query_numbers())?;
        unsafe {
            prompt::share_out(
                stream,
                each_pair(self.tokens, layout.width()),
                heads,
                cosines,
                sines,
                &mut q,
                keys,
                values,
                layout,
            )?
        };

        let by_heads = |cached: &Buffer<f32>| -> Result<Buffer<bf16>> {
            let (so_far, mut rounded) =
                (cached.slice(0..shape.key_numbers())?, stream.alloc(shape.key_numbers())?);
            unsafe {
                prompt::to_heads(
                    stream,
                    each_pair(positions, layout.key_width()),
                    &so_far,
                    &mut rounded,
                    layout,
                )?
            };
            Ok(rounded)
        };
        let (k, v) = (by_heads(&cache.keys[layer])?, by_heads(&cache.values[layer])?);
        let (mut output, mut by_tokens) = (stream.alloc(q.len())?, stream.alloc(q.len())?);
        attention::attention_into(stream, Inputs::new(&q, &k, &v), &mut output, shape)?;
        unsafe {
            prompt::from_heads(
                stream,
                each_pair(self.tokens, layout.query_width()),
                &output,
                &mut by_tokens,
                layout,
            )?
        };
        Ok(by_tokens)
    }

    fn gate(&self, pairs: &Buffer<f32>) -> Result<Buffer<bf16>> {
        let mut inner = self.stream.alloc(pairs.len() / 2)?;
        unsafe { prompt::gate(&self.stream, each(pairs.len() / 4), pairs, &mut inner)? };
        Ok(inner)
    }

    fn add(&self, change: &Buffer<f32>, residual: &mut Buffer<f32>) -> Result<()> {
        unsafe { decoder::add_to(&self.stream, each(change.len()), change, residual) }
    }
}
