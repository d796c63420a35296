//! A warp for each tile of C, with fragments straight from global memory.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};
    use kernel_support::tensor::mma_f16;

    kernel_support::requires!(sm_75);

    /// A warp makes so many `mma`s down and across.
    pub const DOWN: usize = 2;
    pub const ACROSS: usize = 4;

    fn two(matrix: &[u16], rows: usize, k: usize, row: usize, at_k: usize) -> u32 {
        let one = |at_k| if row < rows && at_k < k { matrix[row * k + at_k] } else { 0 };
        u32::from(one(at_k)) | u32::from(one(at_k + 1)) << 16
    }

    #[kernel]
    pub unsafe fn product(a: &[u16], b: &[u16], c: *mut f32, m: usize, k: usize, n: usize) {
        let across = n.div_ceil(8 * ACROSS);
        let group = thread::thread_idx_x() as usize / 4;
        let pair = thread::thread_idx_x() as usize % 4 * 2;
        let tiles = thread::block_idx_x() as usize..across * m.div_ceil(16 * DOWN);
        for tile in tiles.step_by(thread::grid_dim_x() as usize) {
            let top = tile / across * 16 * DOWN + group;
            let left = tile % across * 8 * ACROSS;
            let mut accumulators = [[[0.0; 4]; ACROSS]; DOWN];
            for first_k in (0..k).step_by(8) {
                let mut from_b = [0; ACROSS];
                for j in 0..ACROSS {
                    from_b[j] = two(b, n, k, left + 8 * j + group, first_k + pair);
                }
                for i in 0..DOWN {
                    let upper = two(a, m, k, top + 16 * i, first_k + pair);
                    let lower = two(a, m, k, top + 16 * i + 8, first_k + pair);
                    for j in 0..ACROSS {
                        accumulators[i][j] =
                            unsafe { mma_f16([upper, lower], [from_b[j]], accumulators[i][j]) };
                    }
                }
            }
            for i in 0..DOWN {
                for j in 0..ACROSS {
                    for at in 0..4 {
                        let row = top + 16 * i + at / 2 * 8;
                        let column = left + 8 * j + pair + at % 2;
                        if row < m && column < n {
                            unsafe { *c.add(row * n + column) = accumulators[i][j][at] };
                        }
                    }
                }
            }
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
    let blocks = m.div_ceil(16 * device::DOWN) * n.div_ceil(8 * device::ACROSS);
    unsafe {
        device::product(stream, LaunchConfig::new(blocks.max(1) as u32, 32), a, b, c, m, k, n)
    }
}
