//! A matrix times its own transpose.

use crate::{Shape, covering, is_aligned, matmul_into, multiprocessors};
use gpu::{DeviceSlice, DeviceSliceMut, Result, Stream};
use kernels::tiling::{Large, Tiling};

/// R·Rᵀ for the `n`×`k` matrix `r`: by [`symmetric_into`] where that is quicker, and else by [`matmul_into`].
pub fn gram_into(
    stream: &Stream,
    r: &impl DeviceSlice<f32>,
    c: &mut impl DeviceSliceMut<f32>,
    (n, k): (usize, usize),
) -> Result<()> {
    /// With a shorter k, the time goes on storing the result, which mirroring makes slower.
    const SHORTEST_K: usize = 128;
    let half_the_tiles = n.div_ceil(Large::ROWS).saturating_mul(n.div_ceil(Large::COLUMNS)) / 2;
    if k >= SHORTEST_K && half_the_tiles >= multiprocessors(stream) * 7 / 4 {
        return symmetric_into(stream, r, c, (n, k));
    }
    matmul_into(stream, r, r, c, Shape::new(n, k, n).with_b_transposed())
}

/// As [`gram_into`], always in large tiles. The result is symmetric, so this does about half the work.
pub fn symmetric_into(
    stream: &Stream,
    r: &impl DeviceSlice<f32>,
    c: &mut impl DeviceSliceMut<f32>,
    (n, k): (usize, usize),
) -> Result<()> {
    let views = [r.as_view(), r.as_view(), c.as_view()];
    let [_, n, k] = Shape::new(n, k, n).with_b_transposed().check(views.map(|view| view.len()))?;
    if n == 0 || k == 0 {
        return stream.memset_zeros(c);
    }
    let is_wide = n.is_multiple_of(4) && k.is_multiple_of(4) && is_aligned(&views);
    // ANCHOR: gram_launch
    let launch = if is_wide { kernels::symmetric::wide } else { kernels::symmetric::narrow };
    let squares_across = (n as usize).div_ceil(Large::COLUMNS);
    let squares = squares_across * (squares_across + 1) / 2;
    let tiles_per_square = Large::COLUMNS / Large::ROWS;
    let config = covering(squares * tiles_per_square, 1, Large::THREADS as u32);
    // SAFETY: there is a block for each tile on or below the diagonal, and the rest has been checked.
    unsafe { launch(stream, config, r, c, n, k) }
    // ANCHOR_END: gram_launch
}
