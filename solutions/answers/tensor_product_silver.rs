//! A warp for each square of tiles, with fragments straight from global memory.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};
    use kernel_support::tensor::mma_f16;

    kernel_support::requires!(sm_75);

    /// A warp makes so many tiles down and across.
    pub const DOWN: usize = 2;
    pub const ACROSS: usize = 4;

    fn two(matrix: &[u16], rows: usize, k: usize, row: usize, depth: usize) -> u32 {
        let one = |depth| if row < rows && depth < k { matrix[row * k + depth] } else { 0 };
        u32::from(one(depth)) | u32::from(one(depth + 1)) << 16
    }

    #[kernel]
    pub unsafe fn product(a: &[u16], b: &[u16], c: *mut f32, m: usize, k: usize, n: usize) {
        let across = n.div_ceil(8 * ACROSS);
        let group = thread::thread_idx_x() as usize / 4;
        let pair = thread::thread_idx_x() as usize % 4 * 2;
        let squares = thread::block_idx_x() as usize..across * m.div_ceil(16 * DOWN);
        for square in squares.step_by(thread::grid_dim_x() as usize) {
            let top = square / across * 16 * DOWN + group;
            let left = square % across * 8 * ACROSS;
            let mut sums = [[[0.0; 4]; ACROSS]; DOWN];
            for depth in (0..k).step_by(8) {
                let mut of_b = [0; ACROSS];
                for j in 0..ACROSS {
                    of_b[j] = two(b, n, k, left + 8 * j + group, depth + pair);
                }
                for i in 0..DOWN {
                    let upper = two(a, m, k, top + 16 * i, depth + pair);
                    let lower = two(a, m, k, top + 16 * i + 8, depth + pair);
                    for j in 0..ACROSS {
                        sums[i][j] = unsafe { mma_f16([upper, lower], [of_b[j]], sums[i][j]) };
                    }
                }
            }
            for i in 0..DOWN {
                for j in 0..ACROSS {
                    for at in 0..4 {
                        let row = top + 16 * i + at / 2 * 8;
                        let column = left + 8 * j + pair + at % 2;
                        if row < m && column < n {
                            unsafe { *c.add(row * n + column) = sums[i][j][at] };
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
