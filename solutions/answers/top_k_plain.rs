//! Each number counts those in its block that are greater.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{address_space, kernel, thread};

    #[kernel]
    pub unsafe fn rank(numbers: &[f32], k: usize, best: *mut f32) {
        #[address_space(shared)]
        static mut TILE: [MaybeUninit<f32>; 128] = [MaybeUninit::uninit(); 128];
        let thread = thread::thread_idx_x() as usize;
        let own = numbers.get(thread::index_1d() as usize).copied().unwrap_or(f32::NEG_INFINITY);
        unsafe { TILE[thread] = MaybeUninit::new(own) };
        thread::sync_threads();
        let mut rank = 0;
        for other in 0..128 {
            let theirs = unsafe { TILE[other].assume_init() };
            rank += usize::from(theirs > own || (theirs == own && other < thread));
        }
        if rank < k {
            unsafe { *best.add(thread::block_idx_x() as usize * k + rank) = own };
        }
    }
}

pub fn top_k(stream: &Stream, numbers: &Buffer<f32>, k: usize) -> Result<Buffer<f32>> {
    let blocks = numbers.len().div_ceil(128);
    let mut best = stream.alloc(blocks * k)?;
    unsafe { device::rank(stream, LaunchConfig::new(blocks as u32, 128), numbers, k, &mut best)? };
    if blocks == 1 { Ok(best) } else { top_k(stream, &best, k) }
}
