//! The sum is already in a register, so the bias and Relu cost one load and two instructions. As
//! kernels of their own, each would read and write all of `y` again, and pay for a launch. cuBLAS
//! calls such an ending an *epilogue*.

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

        // The epilogue: the bias, and then Relu.
        let biased = sum + bias[column];
        let activated = biased.max(0.0);
        unsafe { *y.add(row * columns + column) = activated };
    }
}
