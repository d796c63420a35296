//! Each **stage** has a stream and two buffers of its own, and takes every third chunk. Within a
//! stage, the stream keeps the upload, the kernel and the download in order, and keeps the next
//! chunk out of the buffers until they are free. Between stages nothing waits, so no event is
//! needed. Three stages can keep both copy engines and the multiprocessors busy. This kernel is so
//! much quicker than the copies that two would do as well.
//!
//! The last sums of a chunk reach 15 numbers into the next, so each upload takes that **halo** too.
//! The chunks are as large as the memory allows, since every copy and launch has an overhead.
//!
//! The buffers are allocated once. Freeing one waits for the whole device, so dropping a buffer for
//! each chunk would put everything back in one line. The host waits only at the end, and does so
//! even after an error, since copies that are still queued have the addresses of `input` and
//! `output`.

use gpu::{Buffer, Device, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    /// How many numbers each sum takes.
    pub const WINDOW: usize = 16;

    /// Writes the sum of each `WINDOW` neighbouring numbers, with a thread for each sum.
    ///
    /// # Safety
    /// Launch along x only. `sums` must have room for a number for each whole window.
    #[kernel]
    pub unsafe fn moving_sum(numbers: &[u32], sums: *mut u32) {
        let i = thread::index_1d() as usize;
        if i + WINDOW <= numbers.len() {
            let window = &numbers[i..i + WINDOW];
            let mut sum = 0;
            for number in window {
                sum += number;
            }
            unsafe { *sums.add(i) = sum };
        }
    }
}

/// How many more numbers a chunk needs than it has sums.
const HALO: usize = device::WINDOW - 1;
/// How many chunks can be on their way at once.
const STAGES: usize = 3;
/// The threads in a block.
const BLOCK: u32 = 256;

/// All that one chunk needs while it is on its way.
struct Stage {
    stream: Stream,
    numbers: Buffer<u32>,
    sums: Buffer<u32>,
}

/// Queues every chunk, and waits for none.
///
/// # Safety
/// The caller must wait for every stage before anything else touches `input` or `output`.
unsafe fn queue(
    stages: &mut [Stage],
    chunk_len: usize,
    input: &[u32],
    output: &mut [u32],
) -> Result<()> {
    for (chunk, to) in output.chunks_mut(chunk_len).enumerate() {
        // The chunk's sums go `to` a piece of the output, and come `from` a piece of the input.
        let stage = &mut stages[chunk % STAGES];
        let start = chunk * chunk_len;
        let from = &input[start..start + to.len() + HALO];
        // The last chunk may be short, so take only as much of each buffer as it needs.
        let mut numbers = stage.numbers.slice_mut(0..from.len())?;
        let mut sums = stage.sums.slice_mut(0..to.len())?;

        let blocks = (to.len() as u32).div_ceil(BLOCK);
        let config = LaunchConfig::new(blocks, BLOCK);
        // SAFETY: the caller waits for the copies, and there is a sum for each window.
        unsafe {
            stage.stream.memcpy_htod_async(from, &mut numbers)?;
            device::moving_sum(&stage.stream, config, &numbers, &mut sums)?;
            stage.stream.memcpy_dtoh_async(&sums, to)?;
        }
    }
    Ok(())
}

/// Sets each element of `output` to the sum of 16 neighbours in `input`.
pub fn pipeline(gpu: &Device, input: &[u32], output: &mut [u32]) -> Result<()> {
    // Share the memory among the stages. Each needs room for a chunk, its halo and its sums.
    let free_bytes = gpu.free_memory()? as usize;
    let numbers_a_stage = free_bytes / size_of::<u32>() / STAGES;
    let chunk_len = (numbers_a_stage - HALO) / 2;
    let mut stages = Vec::new();
    for _ in 0..STAGES {
        let stream = gpu.new_stream()?;
        let numbers = stream.alloc(chunk_len + HALO)?;
        let sums = stream.alloc(chunk_len)?;
        stages.push(Stage { stream, numbers, sums });
    }

    // SAFETY: every stage is waited for next, even after an error.
    let mut result = unsafe { queue(&mut stages, chunk_len, input, output) };
    for stage in &stages {
        let waited = stage.stream.synchronize();
        // `and` keeps the first error.
        result = result.and(waited);
    }
    result
}
