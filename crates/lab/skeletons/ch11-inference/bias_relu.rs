//! A layer of a network is a product, then a bias for each column, and then Relu, which turns what
//! is negative into 0. The runner does those as three kernels. This one does the product; make it
//! do all three, while still writing each result only once.
//!
//! With x = `[[1, 2]]`, w = `[[1, 1], [1, -1]]` and bias = `[10, 0.5]`, y is `[[13, 0]]`.

use cuda_std::{kernel, thread};

/// Works out one layer, with a thread for each element of `y`.
///
/// # Safety
/// Launch a thread for each element of `y`, with x along a row. `x` is rows×k, `w` is k×columns,
/// `bias` has a number for each column, and `y` is rows×columns.
#[kernel]
pub unsafe fn bias_relu(x: &[f32], w: &[f32], bias: &[f32], y: *mut f32, k: usize) {
    let column = thread::index_2d().x as usize;
    let row = thread::index_2d().y as usize;
    let rows = x.len() / k;
    let columns = bias.len();
    if row < rows && column < columns {
        // The product: a row of `x` times a column of `w`.
        let mut sum = 0.0f32;
        for depth in 0..k {
            let from_x = x[row * k + depth];
            let from_w = w[depth * columns + column];
            sum += from_x * from_w;
        }

        // TODO: add the bias, and apply Relu.
        unsafe { *y.add(row * columns + column) = sum };
    }
}
