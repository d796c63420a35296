//! One token through the model in five launches a layer, none of which needs to know the position.

use crate::cache::{Cache, MOST_PARTS, Vectors};
use crate::matrix::Matrix;
use crate::{Bits, Model};
use gpu::{LaunchConfig, Result, Stream};
use kernels::decoding::{ATTEND_THREADS, KEYS_A_PART, PRODUCT_THREADS, Projection, ROWS};
use kernels::projections::{
    gated_layer_eight, gated_layer_four, gated_layer_sixteen, heads_eight, heads_four,
    heads_sixteen, residual_eight, residual_four, residual_sixteen,
};
use kernels::{cached, decoder, projections};

// ANCHOR: part
/// One of a layer's launches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The norm, the queries, keys and values, their rotation, and the cache.
    Heads,
    /// Attention to the cache.
    Attend,
    /// The product that follows it, added to the residual stream.
    Output,
    /// The norm, the gate and the up.
    Gated,
    /// The product that follows those, added to the residual stream.
    Down,
}
// ANCHOR_END: part

impl Part {
    /// In their order.
    pub const ALL: [Self; 5] = [Self::Heads, Self::Attend, Self::Output, Self::Gated, Self::Down];
}

// ANCHOR: sharing
/// How the threads share a matrix: the smallest groups that still fill the GPU.
fn sharing(stream: &Stream, matrix: &Matrix, epsilon: f32) -> (LaunchConfig, Projection) {
    /// A little under the 512 that an SM has registers for, since the group is rounded up.
    const THREADS_AN_SM: usize = 480;
    let (groups, slices) = (matrix.rows / ROWS, matrix.columns * matrix.bits as usize / 128);
    let filling = THREADS_AN_SM * stream.device().properties().multiprocessors as usize;
    let most = slices.next_power_of_two().clamp(8, PRODUCT_THREADS as usize);
    // The simulator has no waits to hide, so there the fewest threads are the quickest.
    let (group, least_block) = match stream.device().is_simulator() {
        true => (8, 64),
        false => (filling.div_ceil(groups).next_power_of_two().clamp(8, most), 128),
    };
    let threads = group.max(least_block);
    let job = Projection {
        rows: matrix.rows as u32,
        columns: matrix.columns as u32,
        group_log: group.ilog2(),
        epsilon,
    };
    let config = ops::covering(groups, threads / group, threads as u32);
    (config.with_large_shared_mem((4 * job.columns).next_multiple_of(128)), job)
}
// ANCHOR_END: sharing

fn for_bits<T>(bits: Bits, [sixteen, eight, four]: [T; 3]) -> T {
    match bits {
        Bits::Sixteen => sixteen,
        Bits::Eight => eight,
        Bits::Four => four,
    }
}

// ANCHOR: token
/// Queues those `parts` of every layer, for the token and the position in `vectors.step`.
///
/// # Safety
/// When they run, the cache must have room for that position, and hold those before it.
pub(crate) unsafe fn token(
    stream: &Stream,
    model: &Model,
    cache: &mut Cache,
    vectors: &mut Vectors,
    parts: &[Part],
) -> Result<()> {
    let width = model.config.width;
    let token = vectors.step.slice(0..1)?;
    unsafe {
        decoder::embed(
            stream,
            ops::each(width),
            &model.table.as_bf16()?,
            &token,
            width as u32,
            &mut vectors.residual,
        )?
    };
    for layer in 0..model.layers.len() {
        for part in parts {
            unsafe { launch(stream, model, cache, vectors, (layer, *part))? };
        }
    }
    Ok(())
}
// ANCHOR_END: token

/// # Safety
/// As for `token`. Every buffer was made from the model's config, which has been checked.
unsafe fn launch(
    stream: &Stream,
    model: &Model,
    cache: &mut Cache,
    vectors: &mut Vectors,
    (number, part): (usize, Part),
) -> Result<()> {
    let (layer, layout, epsilon) =
        (&model.layers[number], model.config.layout(), model.config.epsilon);
    let Vectors { step, residual, heads, attended, inner, partials, finished, .. } = vectors;
    let (keys, values) = (&mut cache.keys[number], &mut cache.values[number]);
    let position = &step.slice(1..2)?;
    match part {
        Part::Heads => {
            let Matrix { words, scales, .. } = &layer.heads;
            let (config, job) = sharing(stream, &layer.heads, epsilon);
            let launch = for_bits(model.bits, [heads_sixteen, heads_eight, heads_four]);
            let (gains, cosines, sines) = (&layer.attention_norm, &cache.cosines, &cache.sines);
            unsafe {
                launch(
                    stream, config, words, scales, residual, gains, position, cosines, sines,
                    heads, keys, values, layout, job,
                )
            }
        }
        Part::Attend => {
            let parts = cache.room.div_ceil(KEYS_A_PART as usize).min(MOST_PARTS);
            let threads = if stream.device().is_simulator() { 32 } else { ATTEND_THREADS };
            let config = LaunchConfig::new((layout.heads, parts as u32), threads);
            unsafe {
                cached::attend(
                    stream, config, heads, keys, values, position, partials, finished, attended,
                    layout,
                )
            }
        }
        Part::Gated => {
            let Matrix { words, scales, .. } = &layer.gate_and_up;
            let (config, job) = sharing(stream, &layer.gate_and_up, epsilon);
            let launch =
                for_bits(model.bits, [gated_layer_sixteen, gated_layer_eight, gated_layer_four]);
            unsafe {
                launch(stream, config, words, scales, residual, &layer.gated_norm, inner, job)
            }
        }
        Part::Output | Part::Down => {
            let (matrix, vector) =
                if part == Part::Output { (&layer.output, attended) } else { (&layer.down, inner) };
            let (config, job) = sharing(stream, matrix, epsilon);
            let launch = for_bits(model.bits, [residual_sixteen, residual_eight, residual_four]);
            unsafe { launch(stream, config, &matrix.words, &matrix.scales, vector, residual, job) }
        }
    }
}

/// Queues the last norm and the logits.
pub(crate) fn logits(model: &Model, vectors: &mut Vectors) -> Result<()> {
    let (stream, matrix) = (&model.stream, model.logits_matrix());
    let (config, job) = sharing(stream, matrix, model.config.epsilon);
    // SAFETY: the launch is as the kernel asks, and the buffers were made from the same config.
    unsafe {
        projections::logits(
            stream,
            config,
            &matrix.words,
            &vectors.residual,
            &model.last_norm,
            &mut vectors.logits,
            job,
        )
    }
}
