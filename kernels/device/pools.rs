//! Pooling: the greatest number in each window, or their mean. Each channel is pooled by itself.

#[path = "common/layer.rs"]
mod layer;

use cuda_std::{kernel, thread};
use layer::{Axis, Layer};

// ANCHOR: each_tap
/// Calls `take` with each input in the window of output `i`. Padding is passed over.
///
/// # Safety
/// `layer` must describe `x`, and have an output `i`.
#[inline(always)]
unsafe fn each_tap(x: *const f32, layer: &Layer, i: u32, mut take: impl FnMut(f32)) {
    let (row, column) = layer.place_of(i % layer.output_pixels());
    let plane_start = i / layer.output_pixels() * layer.input_pixels();
    for down in 0..layer.down.taps {
        let Some(in_row) = layer.down.source(row, down) else { continue };
        let row_start = plane_start + in_row * layer.across.input;
        for across in 0..layer.across.taps {
            let Some(in_column) = layer.across.source(column, across) else { continue };
            take(unsafe { *x.add((row_start + in_column) as usize) });
        }
    }
}
// ANCHOR_END: each_tap

// ANCHOR: max_pool
/// Each output is the greatest input in its window, or NaN if one of them is.
///
/// # Safety
/// Launch a thread for each output, along x. `layer` must describe both buffers, with a group for each
/// channel.
#[kernel]
pub unsafe fn max_pool(x: *const f32, y: *mut f32, layer: Layer) {
    let i = thread::index_1d();
    if i >= layer.output_len() {
        return;
    }
    let mut greatest = f32::NEG_INFINITY;
    let take = |number: f32| {
        if number > greatest || number.is_nan() {
            greatest = number;
        }
    };
    unsafe { each_tap(x, &layer, i, take) };
    unsafe { *y.add(i as usize) = greatest };
}
// ANCHOR_END: max_pool

// ANCHOR: average_pool
/// How many taps of the window for output `place` fall in the input or its padding. The last window
/// may hang over even that.
#[inline(always)]
fn taps_with_padding(axis: &Axis, place: u32) -> u32 {
    let padded_len = axis.pad_before + axis.input + axis.pad_after;
    let room = padded_len - place * axis.stride;
    axis.taps.min(room.div_ceil(axis.dilation))
}

/// Each output is the mean of its window. Unless `counts_padding` is 0, padding takes part, as zeros.
///
/// # Safety
/// As for `max_pool`.
#[kernel]
pub unsafe fn average_pool(x: *const f32, y: *mut f32, layer: Layer, counts_padding: u32) {
    let i = thread::index_1d();
    if i >= layer.output_len() {
        return;
    }
    let mut sum = 0.0;
    let mut count = 0;
    let take = |number: f32| {
        sum += number;
        count += 1;
    };
    unsafe { each_tap(x, &layer, i, take) };
    if counts_padding != 0 {
        let (row, column) = layer.place_of(i % layer.output_pixels());
        count = taps_with_padding(&layer.down, row) * taps_with_padding(&layer.across, column);
    }
    unsafe { *y.add(i as usize) = sum / count.max(1) as f32 };
}
// ANCHOR_END: average_pool
