//! What happens to a layer's sums on their way out.

use super::layer::Layer;
use super::matmul::accumulators::Accumulators;
use super::matmul::quad::Quad;
use super::matmul::tiling::Tiling;

// ANCHOR: ending
/// The steps that follow a convolution, done while each sum is still in a register.
pub struct Ending<'a> {
    /// A number to add for each channel, or none.
    pub bias: &'a [f32],
    /// A number to add for each output, or none.
    pub residual: &'a [f32],
    /// Whether negative results become 0.
    pub rectifies: bool,
}

impl Ending<'_> {
    /// The output that comes of `sum`, given its number from `residual`.
    #[inline(always)]
    pub fn apply(&self, sum: f32, channel: usize, residual: f32) -> f32 {
        let bias = self.bias.get(channel).copied().unwrap_or(0.0);
        let total = sum + bias + residual;
        if self.rectifies && total < 0.0 { 0.0 } else { total }
    }
}
// ANCHOR_END: ending

/// Stores those of a thread's accumulators that are outputs, `WIDTH` pixels at a time.
///
/// # Safety
/// `layer` must describe `y` and any residual. No other block may have the tile at `(top, left)` of
/// that group. If `WIDTH` is 4, each of their planes must start at a multiple of 16 bytes.
#[inline(always)]
pub unsafe fn store<T: Tiling, const WIDTH: usize>(
    accumulators: &Accumulators<T>,
    y: *mut f32,
    layer: &Layer,
    ending: &Ending,
    (group, top, left): (u32, usize, usize),
) {
    /// The most rows that any tiling gives a thread.
    const MOST_ROWS: usize = 8;
    let pixels = layer.output_pixels();
    let first_channel = (group * layer.outputs) as usize + top;
    for piece in 0..T::THREAD_COLUMNS / WIDTH {
        let (_, (_, tile_column)) = accumulators.get(0, WIDTH * piece);
        let column = (left + tile_column) as u32;
        let image = column / pixels;
        if image >= layer.batch {
            continue;
        }
        let first_plane = (image * layer.groups * layer.outputs) as usize + first_channel;
        let first_index = first_plane * pixels as usize + (column % pixels) as usize;
        // The tile's row of accumulator `i`, if it is a channel's.
        let row_of = |i: usize| {
            let (_, (row, _)) = accumulators.get(i, 0);
            (top + row < layer.outputs as usize).then_some(row)
        };

        // Ask for all of this piece's residuals before using any.
        let mut residuals = [[0.0; 4]; MOST_ROWS];
        for i in 0..T::THREAD_ROWS {
            let Some(row) = row_of(i).filter(|_| !ending.residual.is_empty()) else { continue };
            let source =
                unsafe { ending.residual.as_ptr().add(first_index + row * pixels as usize) };
            if WIDTH == 4 {
                Quad(residuals[i]) = unsafe { *source.cast() };
            } else {
                residuals[i][0] = unsafe { *source };
            }
        }

        for i in 0..T::THREAD_ROWS {
            let Some(row) = row_of(i) else { continue };
            let mut outputs = [0.0; 4];
            for j in 0..WIDTH {
                let (sum, _) = accumulators.get(i, WIDTH * piece + j);
                outputs[j] = ending.apply(sum, first_channel + row, residuals[i][j]);
            }
            let target = unsafe { y.add(first_index + row * pixels as usize) };
            if WIDTH == 4 {
                unsafe { *target.cast() = Quad(outputs) };
            } else {
                unsafe { *target = outputs[0] };
            }
        }
    }
}
