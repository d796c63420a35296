//! A thread for each element, with x along a row.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn product(a: &[f32], b: &[f32], c: *mut f32, m: usize, k: usize, n: usize) {
        let column = thread::index_2d().x as usize;
        let row = thread::index_2d().y as usize;
        if row < m && column < n {
            let mut sum = 0.0;
            for depth in 0..k {
                sum += a[row * k + depth] * b[depth * n + column];
            }
            unsafe { *c.add(row * n + column) = sum };
        }
    }
}

pub fn matrix_product(
    stream: &Stream,
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    c: &mut Buffer<f32>,
    m: usize,
    k: usize,
    n: usize,
) -> Result<()> {
    let grid = (n.div_ceil(32).max(1) as u32, m.div_ceil(8).max(1) as u32);
    unsafe { device::product(stream, LaunchConfig::new(grid, (32, 8)), a, b, c, m, k, n) }
}
