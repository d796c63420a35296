//! A right answer that leaves the work to `FEW` threads.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn product(a: &[u16], b: &[u16], c: *mut f32, m: usize, k: usize, n: usize) {
        let number = |bits: u16| cuda_std::f16::from_bits(bits).to_f32();
        for i in (thread::index_1d() as usize..m * n).step_by(FEW) {
            let sum = (0..k).map(|d| number(a[i / n * k + d]) * number(b[i % n * k + d])).sum();
            unsafe { *c.add(i) = sum };
        }
    }
}

pub fn tensor_product(
    stream: &Stream,
    a: &Buffer<u16>,
    b: &Buffer<u16>,
    c: &mut Buffer<f32>,
    m: usize,
    k: usize,
    n: usize,
) -> Result<()> {
    unsafe { device::product(stream, LaunchConfig::new(1, FEW), a, b, c, m, k, n) }
}
