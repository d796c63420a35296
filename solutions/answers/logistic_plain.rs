//! Every example adds to every weight, with an atomic.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::Ordering::Relaxed;
    use cuda_std::atomic::AtomicF32;
    use cuda_std::{GpuFloat, kernel, thread};

    #[kernel]
    pub unsafe fn step(x: &[f32], y: &[f32], old: &[f32], rate: f32, new: &[AtomicF32]) {
        let n = y.len();
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for i in (thread::index_1d() as usize..n).step_by(threads) {
            let score: f32 = (0..old.len()).map(|j| old[j] * x[j * n + i]).sum();
            let error = 1.0 / (1.0 + (-score).exp()) - y[i];
            for j in 0..old.len() {
                new[j].fetch_add(-rate / n as f32 * error * x[j * n + i], Relaxed);
            }
        }
    }
}

pub fn logistic(
    stream: &Stream,
    x: &Buffer<f32>,
    y: &Buffer<f32>,
    features: usize,
    rate: f32,
    steps: u32,
) -> Result<Buffer<f32>> {
    let mut weights = stream.alloc_zeros(features)?;
    let mut old = stream.alloc(features)?;
    for _ in 0..steps {
        stream.memcpy_dtod(&weights, &mut old)?;
        unsafe {
            device::step(
                stream,
                LaunchConfig::new(y.len().div_ceil(256) as u32, 256),
                x,
                y,
                &old,
                rate,
                &mut weights,
            )?
        };
    }
    Ok(weights)
}
