//! A right answer that leaves the work to `FEW` threads.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn keep(numbers: &[f32], k: usize, best: *mut f32) {
        let thread = thread::index_1d() as usize;
        let mut mine = [f32::NEG_INFINITY; 32];
        for &number in numbers.iter().skip(thread).step_by(thread::block_dim_x() as usize) {
            if number > mine[k - 1] {
                let place = mine.iter().take_while(|held| **held >= number).count();
                for slot in (place + 1..k).rev() {
                    mine[slot] = mine[slot - 1];
                }
                mine[place] = number;
            }
        }
        for place in 0..k {
            unsafe { *best.add(thread * k + place) = mine[place] };
        }
    }
}

pub fn top_k(stream: &Stream, numbers: &Buffer<f32>, k: usize) -> Result<Buffer<f32>> {
    let mut some = stream.alloc(FEW * k)?;
    let mut best = stream.alloc(k)?;
    unsafe { device::keep(stream, LaunchConfig::new(1, FEW), numbers, k, &mut some)? };
    unsafe { device::keep(stream, LaunchConfig::new(1, 1), &some, k, &mut best)? };
    Ok(best)
}
