//! FlashAttention, for heads of 64 and of 128. None of these takes any memory beyond its buffers.

use crate::{Inputs, Shape};
use gpu::{DeviceSliceMut, Error, LaunchConfig, Result, Stream, Swizzle, View, bf16, f16};
use kernels::heads::{self, AMPERE, Heads, TILED, TURING, Tiles};
use kernels::tensor_map::TensorMap;
use kernels::{attention_ampere, attention_hopper, attention_tiled, attention_turing};

/// As `Shape::heads_for`, and checks what these kernels ask besides.
fn checked<T: Copy>(shape: Shape, inputs: &Inputs<T>, output: View<T>) -> Result<Option<Heads>> {
    if ![64, 128].contains(&shape.size) {
        return Err(Error::Shape(format!(
            "FlashAttention takes heads of 64 or 128, and not of {}",
            shape.size
        )));
    }
    let heads = shape.heads_for(inputs, output)?;
    if [inputs.q, inputs.k, inputs.v, output]
        .iter()
        .any(|view| !view.device_ptr().is_multiple_of(16))
    {
        return Err(Error::Shape(
            "FlashAttention needs buffers that start at multiples of 16 bytes".into(),
        ));
    }
    Ok(heads)
}

// ANCHOR: tiled
/// A block for each tile of queries of each head.
fn a_block_a_tile(heads: Heads, tiles: Tiles) -> LaunchConfig {
    LaunchConfig::new(heads.count * heads.queries.div_ceil(tiles.queries), tiles.threads)
}

/// In `f32`, on any card.
pub fn tiled_into(
    stream: &Stream,
    inputs: Inputs<f32>,
    output: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let Some(heads) = checked(shape, &inputs, output.as_view())? else {
        return stream.memset_zeros(output);
    };
    let tile_bytes = TILED.keys * heads.size * 4;
    let config = a_block_a_tile(heads, TILED).with_shared_mem(2 * tile_bytes);
    let launch =
        if heads.size == 64 { attention_tiled::heads_of_64 } else { attention_tiled::heads_of_128 };
    // SAFETY: the launch is as the kernel asks, and the buffers have been checked.
    unsafe { launch(stream, config, &inputs.q, &inputs.k, &inputs.v, output, heads) }
}
// ANCHOR_END: tiled

// ANCHOR: turing
/// In `f16`, from compute capability 7.5 on.
pub fn turing_into(
    stream: &Stream,
    inputs: Inputs<f16>,
    output: &mut impl DeviceSliceMut<f16>,
    shape: Shape,
) -> Result<()> {
    let Some(heads) = checked(shape, &inputs, output.as_view())? else {
        return stream.memset_zeros(output);
    };
    let tile_bytes = TURING.keys * (2 * heads.size + 16);
    let config = a_block_a_tile(heads, TURING).with_shared_mem(2 * tile_bytes);
    let launch = if heads.size == 64 {
        attention_turing::heads_of_64
    } else {
        attention_turing::heads_of_128
    };
    // SAFETY: the launch is as the kernel asks, and the buffers have been checked.
    unsafe { launch(stream, config, &inputs.q, &inputs.k, &inputs.v, output, heads) }
}
// ANCHOR_END: turing

// ANCHOR: ampere
/// In `bf16`, from compute capability 8.0 on.
pub fn ampere_into(
    stream: &Stream,
    inputs: Inputs<bf16>,
    output: &mut impl DeviceSliceMut<bf16>,
    shape: Shape,
) -> Result<()> {
    let Some(heads) = checked(shape, &inputs, output.as_view())? else {
        return stream.memset_zeros(output);
    };
    let config = a_block_a_tile(heads, AMPERE);
    let config = config.with_large_shared_mem(heads::ampere_shared(heads.size));
    let launch = if heads.size == 64 {
        attention_ampere::heads_of_64
    } else {
        attention_ampere::heads_of_128
    };
    // SAFETY: the launch is as the kernel asks, and the buffers have been checked.
    unsafe { launch(stream, config, &inputs.q, &inputs.k, &inputs.v, output, heads) }
}
// ANCHOR_END: ampere

// ANCHOR: hopper
/// In `bf16`, for compute capability 9.0 alone, and the simulator.
pub fn hopper_into(
    stream: &Stream,
    inputs: Inputs<bf16>,
    output: &mut impl DeviceSliceMut<bf16>,
    shape: Shape,
) -> Result<()> {
    // This refuses another card before the driver is asked for a map.
    stream.device().embedded_module(&attention_hopper::CODE)?;
    let Some(heads) = checked(shape, &inputs, output.as_view())? else {
        return stream.memset_zeros(output);
    };
    let consumers = consumers_for(heads);
    let tiles = heads::hopper(consumers);
    let map = |numbers: View<bf16>, heads: usize, rows: usize, tile_rows: u32| {
        let (sides, tile) = ([heads, rows, shape.size], [1, tile_rows as usize, 64]);
        stream.tensor_map(&numbers, sides, tile, Swizzle::Bytes128).map(TensorMap)
    };
    let q = map(inputs.q, shape.heads, shape.queries, tiles.queries)?;
    let k = map(inputs.k, shape.key_heads, shape.keys, tiles.keys)?;
    let v = map(inputs.v, shape.key_heads, shape.keys, tiles.keys)?;

    // The kernel is persistent: one block an SM, which takes task after task.
    let tasks = heads.count * heads.queries.div_ceil(tiles.queries).div_ceil(1 + heads.is_causal);
    let blocks = tasks.min(stream.device().properties().multiprocessors);
    let config = LaunchConfig::new(blocks, tiles.threads);
    let config = config.with_large_shared_mem(heads::hopper_shared(heads.size, consumers));
    let launch = match (heads.size, consumers) {
        (64, 3) => attention_hopper::taller_64,
        (64, _) => attention_hopper::heads_of_64,
        _ => attention_hopper::heads_of_128,
    };
    // SAFETY: the launch and the maps are as the kernel asks, and the output has been checked.
    unsafe { launch(stream, config, q, k, v, output, heads) }
}
// ANCHOR_END: hopper

/// A third consumer hides more of the softmax. But a taller tile has more spare queries at the end of
/// a head, and more masked scores along the diagonal, and there are registers only for heads of 64.
fn consumers_for(heads: Heads) -> u32 {
    let is_long = heads.queries >= if heads.is_causal == 1 { 4096 } else { 512 };
    if heads.size == 64 && is_long { 3 } else { 2 }
}

/// In `bf16`, by the quickest kernel for this card, which must be of compute capability 8.0 or later.
pub fn attention_into(
    stream: &Stream,
    inputs: Inputs<bf16>,
    output: &mut impl DeviceSliceMut<bf16>,
    shape: Shape,
) -> Result<()> {
    match stream.device().properties().compute_capability {
        (9, 0) => hopper_into(stream, inputs, output, shape),
        _ => ampere_into(stream, inputs, output, shape),
    }
}
