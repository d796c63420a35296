//! A right answer that leaves the work to `FEW` threads.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{intrinsics, kernel, thread};

    /// e to the power of `x`, in two instructions. Its error grows only where the result is tiny.
    #[inline(always)]
    fn exp(x: f32) -> f32 {
        unsafe { intrinsics::fast_expf(x) }
    }

    #[kernel]
    pub unsafe fn attend(
        q: &[f32],
        k: &[f32],
        v: &[f32],
        output: *mut f32,
        heads: usize,
        key_heads: usize,
    ) {
        let first = thread::index_1d() as usize;
        for row in (first..q.len() / 64).step_by(thread::block_dim_x() as usize) {
            let key_head = row % heads / (heads / key_heads);
            let mut greatest = f32::MIN;
            let mut total = 0.0;
            let mut sums = [0.0; 64];
            for key in 0..row / heads + 1 {
                let start = (key * key_heads + key_head) * 64;
                let mut score = 0.0;
                for i in 0..64 {
                    score += q[row * 64 + i] * k[start + i] / 8.0;
                }
                let raised = greatest.max(score);
                let correction = exp(greatest - raised);
                let weight = exp(score - raised);
                greatest = raised;
                total = total * correction + weight;
                for i in 0..64 {
                    sums[i] = sums[i] * correction + weight * v[start + i];
                }
            }
            for i in 0..64 {
                unsafe { *output.add(row * 64 + i) = sums[i] / total };
            }
        }
    }
}

pub fn fused_attention(
    stream: &Stream,
    q: &Buffer<f32>,
    k: &Buffer<f32>,
    v: &Buffer<f32>,
    output: &mut Buffer<f32>,
    heads: usize,
    key_heads: usize,
) -> Result<()> {
    let tokens = q.len() / (heads * 64);
    if tokens == 0 {
        return Ok(());
    }
    let config = LaunchConfig::new(1, FEW);
    unsafe { device::attend(stream, config, q, k, v, output, heads, key_heads) }
}
