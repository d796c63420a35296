//! A right answer that leaves the work to `FEW` threads.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn product(a: &[f32], b: &[f32], c: *mut f32, m: usize, k: usize, n: usize) {
        for i in (thread::index_1d() as usize..m * n).step_by(FEW) {
            let row = i / n;
            let column = i % n;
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
    unsafe { device::product(stream, LaunchConfig::new(1, FEW), a, b, c, m, k, n) }
}
