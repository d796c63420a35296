//! A right answer that leaves the work to `FEW` threads.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use cuda_std::{kernel, thread};

    fn is_start(input: &[u32], i: usize) -> bool {
        i == 0 || input[i] != input[i - 1]
    }

    fn part(len: usize) -> core::ops::Range<usize> {
        let thread = thread::index_1d() as usize;
        len * thread / FEW..len * (thread + 1) / FEW
    }

    #[kernel]
    pub unsafe fn count(input: &[u32], counts: &[AtomicU32]) {
        let own = part(input.len()).filter(|i| is_start(input, *i)).count() as u32;
        for later in &counts[thread::index_1d() as usize + 1..] {
            later.fetch_add(own, Relaxed);
        }
    }

    #[kernel]
    pub unsafe fn write(input: &[u32], counts: &[u32], values: *mut u32, lengths: *mut u32) {
        let starts = part(input.len()).filter(|i| is_start(input, *i));
        for (i, run) in starts.zip(counts[thread::index_1d() as usize] as usize..) {
            let length = input[i..].iter().take_while(|x| **x == input[i]).count();
            unsafe { *values.add(run) = input[i] };
            unsafe { *lengths.add(run) = length as u32 };
        }
    }
}

pub fn run_lengths(stream: &Stream, input: &Buffer<u32>) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let mut counts = stream.alloc_zeros::<u32>(FEW + 1)?;
    unsafe { device::count(stream, LaunchConfig::new(1, FEW), input, &mut counts)? };
    let runs = stream.clone_dtoh(&counts.slice(FEW..FEW + 1)?)?[0] as usize;
    let mut values = stream.alloc(runs)?;
    let mut lengths = stream.alloc(runs)?;
    unsafe {
        device::write(stream, LaunchConfig::new(1, FEW), input, &counts, &mut values, &mut lengths)?
    };
    Ok((values, lengths))
}
