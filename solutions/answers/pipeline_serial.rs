//! A right answer that leaves the work to `FEW` threads.

use gpu::{Device, LaunchConfig, Result};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn sum(numbers: &[u32], sums: *mut u32) {
        for i in (thread::index_1d() as usize..numbers.len() - 15).step_by(FEW) {
            unsafe { *sums.add(i) = numbers[i..i + 16].iter().sum() };
        }
    }
}

pub fn pipeline(gpu: &Device, input: &[u32], output: &mut [u32]) -> Result<()> {
    let len = gpu.free_memory()? as usize / 24 - 15;
    let stage = |_| {
        let stream = gpu.new_stream()?;
        Ok((stream.alloc(len + 15)?, stream.alloc(len)?, stream))
    };
    let mut stages = (0..3).map(stage).collect::<Result<Vec<_>>>()?;
    for (chunk, to) in output.chunks_mut(len).enumerate() {
        let (numbers, sums, stream) = &mut stages[chunk % 3];
        let mut numbers = numbers.slice_mut(0..to.len() + 15)?;
        unsafe {
            stream.memcpy_htod_async(&input[chunk * len..][..to.len() + 15], &mut numbers)?;
            device::sum(stream, LaunchConfig::new(1, FEW), &numbers, sums)?;
            stream.memcpy_dtoh_async(&sums.slice(0..to.len())?, to)?;
        }
    }
    stages.iter().try_for_each(|(_, _, stream)| stream.synchronize())
}
