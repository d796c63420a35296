//! A thread for each element, with tiles in shared memory.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{address_space, kernel, thread};

    #[kernel]
    pub unsafe fn product(a: &[f32], b: &[f32], c: *mut f32, m: usize, k: usize, n: usize) {
        #[address_space(shared)]
        static mut A_TILE: [[MaybeUninit<f32>; 16]; 16] = [[MaybeUninit::uninit(); 16]; 16];
        #[address_space(shared)]
        static mut B_TILE: [[MaybeUninit<f32>; 16]; 16] = [[MaybeUninit::uninit(); 16]; 16];
        let x = thread::thread_idx_x() as usize;
        let y = thread::thread_idx_y() as usize;
        let column = thread::index_2d().x as usize;
        let row = thread::index_2d().y as usize;
        let mut sum = 0.0;
        for start in (0..k).step_by(16) {
            let from_a = if row < m && start + x < k { a[row * k + start + x] } else { 0.0 };
            let from_b =
                if start + y < k && column < n { b[(start + y) * n + column] } else { 0.0 };
            unsafe { A_TILE[y][x] = MaybeUninit::new(from_a) };
            unsafe { B_TILE[y][x] = MaybeUninit::new(from_b) };
            thread::sync_threads();
            for depth in 0..16 {
                sum += unsafe { A_TILE[y][depth].assume_init() * B_TILE[depth][x].assume_init() };
            }
            thread::sync_threads();
        }
        if row < m && column < n {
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
    let grid = (n.div_ceil(16).max(1) as u32, m.div_ceil(16).max(1) as u32);
    unsafe { device::product(stream, LaunchConfig::new(grid, (16, 16)), a, b, c, m, k, n) }
}
