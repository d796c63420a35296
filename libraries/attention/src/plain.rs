//! Attention in `f32` for heads of any size, written to be read and not to be quick.

use crate::{Inputs, Shape, softmax_into};
use gpu::{DeviceSliceMut, Error, LaunchConfig, Result, Stream};
use kernels::attention;
use ops::each;

// ANCHOR: stored
/// Each query's probabilities for the keys of its head: `shape.scores()` numbers. It takes as many
/// again from the stream's pool.
pub fn probabilities_into(
    stream: &Stream,
    inputs: Inputs<f32>,
    probabilities: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let heads = shape.check([inputs.q.len(), inputs.k.len(), inputs.v.len(), inputs.q.len()])?;
    let mut scores = stream.pooled()?.alloc(shape.scores())?;
    if !scores.is_empty() {
        // SAFETY: there is a thread, and room, for each score.
        unsafe {
            attention::scores(
                stream,
                each(shape.scores()),
                &inputs.q,
                &inputs.k,
                &mut scores,
                heads,
            )?
        };
    }
    softmax_into(stream, &scores, probabilities, shape.keys.max(1))
}

/// Attention in three launches. It stores every score, and every probability, in the stream's pool.
pub fn stored_into(
    stream: &Stream,
    inputs: Inputs<f32>,
    output: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let Some(heads) = shape.heads_for(&inputs, output.as_view())? else {
        return stream.memset_zeros(output);
    };
    let mut probabilities = stream.pooled()?.alloc(shape.scores())?;
    probabilities_into(stream, inputs, &mut probabilities, shape)?;
    // SAFETY: there is a thread for each number of the output, whose length has been checked.
    unsafe {
        attention::blend(
            stream,
            each(shape.query_numbers()),
            &probabilities,
            &inputs.v,
            output,
            heads,
        )
    }
}
// ANCHOR_END: stored

// ANCHOR: online
/// Attention in one launch that stores no score, for heads of up to 1,024.
pub fn online_into(
    stream: &Stream,
    inputs: Inputs<f32>,
    output: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let Some(heads) = shape.heads_for(&inputs, output.as_view())? else {
        return stream.memset_zeros(output);
    };
    if heads.size > LaunchConfig::MAX_BLOCK_THREADS {
        return Err(Error::Shape(format!(
            "a head of {} has more columns than a block has threads",
            heads.size
        )));
    }
    let config =
        LaunchConfig::new(heads.count * heads.queries, heads.size.next_power_of_two().max(32));
    // SAFETY: there is a block for each query, and a thread for each column.
    unsafe { attention::online(stream, config, &inputs.q, &inputs.k, &inputs.v, output, heads) }
}
// ANCHOR_END: online
