//! A scan with a launch for each doubling.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn mark(input: &[u32], marks: *mut u32) {
        let i = thread::index_1d() as usize;
        if i < input.len() {
            unsafe { *marks.add(i) = u32::from(i == 0 || input[i] != input[i - 1]) };
        }
    }

    #[kernel]
    pub unsafe fn add_earlier(sums: &[u32], distance: usize, next: *mut u32) {
        let i = thread::index_1d() as usize;
        if i < sums.len() {
            unsafe { *next.add(i) = sums[i] + if i >= distance { sums[i - distance] } else { 0 } };
        }
    }

    #[kernel]
    pub unsafe fn write(input: &[u32], sums: &[u32], values: *mut u32, lengths: &[AtomicU32]) {
        let i = thread::index_1d() as usize;
        if i < input.len() {
            let run = sums[i] as usize - 1;
            lengths[run].fetch_add(1, Relaxed);
            if i == 0 || input[i] != input[i - 1] {
                unsafe { *values.add(run) = input[i] };
            }
        }
    }
}

pub fn run_lengths(stream: &Stream, input: &Buffer<u32>) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let len = input.len();
    if len == 0 {
        return Ok((stream.alloc(0)?, stream.alloc(0)?));
    }
    let config = LaunchConfig::new(len.div_ceil(256) as u32, 256);
    let mut sums = stream.alloc(len)?;
    let mut next = stream.alloc(len)?;
    unsafe { device::mark(stream, config, input, &mut sums)? };
    for power in 0..len.next_power_of_two().ilog2() {
        unsafe { device::add_earlier(stream, config, &sums, 1 << power, &mut next)? };
        std::mem::swap(&mut sums, &mut next);
    }
    let runs = stream.clone_dtoh(&sums.slice(len - 1..len)?)?[0] as usize;
    let mut values = stream.alloc(runs)?;
    let mut lengths = stream.alloc_zeros(runs)?;
    unsafe { device::write(stream, config, input, &sums, &mut values, &mut lengths)? };
    Ok((values, lengths))
}
