//! A warp for each query, which reads its keys and values from global memory.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{intrinsics, kernel, thread};
    use kernel_support::warp::{ALL_LANES, shuffle_xor};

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
        let row = thread::index_1d() as usize / 32;
        let lane = thread::index_1d() as usize % 32;
        if row >= q.len() / 64 {
            return;
        }
        let key_head = row % heads / (heads / key_heads);
        let query = [q[row * 64 + lane], q[row * 64 + 32 + lane]];
        let mut greatest = f32::MIN;
        let mut total = 0.0;
        let mut sums = [0.0; 2];
        for key in 0..row / heads + 1 {
            let place = (key * key_heads + key_head) * 64 + lane;
            let mut dot = query[0] * k[place] + query[1] * k[place + 32];
            for bit in [16, 8, 4, 2, 1] {
                dot += unsafe { shuffle_xor(ALL_LANES, dot, bit) };
            }
            let score = dot / 8.0;
            let raised = greatest.max(score);
            let correction = exp(greatest - raised);
            let weight = exp(score - raised);
            greatest = raised;
            total = total * correction + weight;
            for half in 0..2 {
                sums[half] = sums[half] * correction + weight * v[place + 32 * half];
            }
        }
        for half in 0..2 {
            unsafe { *output.add(row * 64 + 32 * half + lane) = sums[half] / total };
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
    let config = LaunchConfig::new((tokens * heads).div_ceil(4) as u32, 128);
    unsafe { device::attend(stream, config, q, k, v, output, heads, key_heads) }
}
