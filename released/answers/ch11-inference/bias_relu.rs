//! The sum is already in a register, so the bias and Relu cost one load and two instructions. As
//! kernels of their own, each would read and write all of `y` again, and pay for a launch. cuBLAS
//! calls such an ending an *epilogue*.

use cuda_std::{kernel, thread};

/// # Safety
/// Launch a thread for each element of `y`, with x along a row. `x` is rows×k, `w` is k×columns,
/// `bias` has a number for each column, and `y` is rows×columns.
#[kernel]
pub unsafe fn bias_relu(x: &[f32], w: &[f32], bias: &[f32], y: *mut f32, k: usize) {
    let (place, columns) = (thread::index_2d(), bias.len());
    let (row, column) = (place.y as usize, place.x as usize);
    if row < x.len() / k && column < columns {
        let mut sum = 0.0f32;
        for j in 0..k {
            sum += x[row * k + j] * w[j * columns + column];
        }
        unsafe { *y.add(row * columns + column) = (sum + bias[column]).max(0.0) };
    }
}
