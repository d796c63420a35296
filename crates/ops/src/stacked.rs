//! A stack of `f32` products of one shape, in one launch.

use crate::matmul::tiles;
use crate::{Shape, is_aligned, multiprocessors};
use gpu::{DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream};
use kernels::matmul_stacked as stacked;
use kernels::stack::Products;
use kernels::tiling::{Large, Small, Tiling};

/// A grid has no more rows of blocks than this.
const MOST_ALONG_Y: usize = 65_535;

/// Multiplies each matrix of `a` by its partner in `b`. It takes no workspace.
///
/// Each input is a stack with two axes, whose lengths come with it. An axis of 1 is broadcast, as by
/// NumPy's `@`. `shape` is that of one product, and may not have B transposed.
pub fn matmul_stack_into(
    stream: &Stream,
    (a, a_sides): (&impl DeviceSlice<f32>, [usize; 2]),
    (b, b_sides): (&impl DeviceSlice<f32>, [usize; 2]),
    c: &mut impl DeviceSliceMut<f32>,
    shape: Shape,
) -> Result<()> {
    let (a, b) = (a.as_view(), b.as_view());
    let Shape { m, k, n, b_transposed } = shape;
    let sides = [0, 1].map(|axis| if a_sides[axis] == 1 { b_sides[axis] } else { a_sides[axis] });
    let count_of = |sides: [usize; 2]| sides[0].saturating_mul(sides[1]);
    let count = count_of(sides);
    let matrix_lens = [m.saturating_mul(k), k.saturating_mul(n), m.saturating_mul(n)];
    let [m, n, k] = shape.check(matrix_lens)?;
    let lens = [a.len(), b.len(), c.as_view().len()];
    let counts = [count_of(a_sides), count_of(b_sides), count];
    let is_whole = (0..3).all(|i| counts[i].saturating_mul(matrix_lens[i]) == lens[i]);
    let broadcasts = (0..2).all(|axis| [1, sides[axis]].contains(&b_sides[axis]));
    if b_transposed || !is_whole || !broadcasts || count > MOST_ALONG_Y * MOST_ALONG_Y {
        return Err(Error::Shape(format!(
            "stacks of {a_sides:?} and {b_sides:?} matrices, in buffers of {lens:?} numbers, do not suit {shape:?}"
        )));
    }
    if count == 0 || [m, n, k].contains(&0) {
        return stream.memset_zeros(c);
    }

    let strides = |[outer, inner]: [usize; 2]| {
        [if outer == 1 { 0 } else { inner as u32 }, u32::from(inner > 1)]
    };
    let products = Products {
        sides: sides.map(|side| side as u32),
        a_strides: strides(a_sides),
        b_strides: strides(b_sides),
        m,
        n,
        k,
    };
    // Large tiles must be mostly full, and enough to keep every SM busy.
    let large = tiles::<Large>(shape);
    let small = tiles::<Small>(shape);
    let is_large = small >= 3 * large && count * large >= 2 * multiprocessors(stream);
    let is_wide = n.is_multiple_of(4) && k.is_multiple_of(4) && is_aligned(&[a, b, c.as_view()]);
    let launch = match (is_large, is_wide) {
        (false, false) => stacked::narrow_small,
        (false, true) => stacked::wide_small,
        (true, false) => stacked::narrow_large,
        (true, true) => stacked::wide_large,
    };
    let (blocks, threads) =
        if is_large { (large, Large::THREADS) } else { (small, Small::THREADS) };
    let layers = count.div_ceil(MOST_ALONG_Y);
    let grid = (blocks as u32, count.div_ceil(layers) as u32, layers as u32);
    // SAFETY: there is a block for each tile of each product, and the rest has been checked.
    unsafe { launch(stream, LaunchConfig::new(grid, threads as u32), &a, &b, c, products) }
}
