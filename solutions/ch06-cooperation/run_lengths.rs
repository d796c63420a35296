//! It looks like work for one thread, since each run begins where the one before ends. But whether
//! an element *starts* a run depends only on its left neighbour. The run's number is then how many
//! starts lie before it, which is a scan. So this is **stream compaction**: keep the starts. A run's
//! length is the gap between its start and the next.
//!
//! The scan has two levels. Each block counts its own starts, one block scans those counts, and
//! each block then scans its own again and adds what lies before it. Working the starts out twice
//! is cheaper than storing a number for every element.
//!
//! The one copy to the host is the count of runs, which it needs in order to allocate the result.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{address_space, kernel, thread};
    use kernel_support::warp::{ALL_LANES, shuffle_up};

    /// The threads in a block.
    pub const BLOCK: usize = 256;
    const LANES: usize = 32;
    const WARPS: usize = BLOCK / LANES;

    /// The sum of `own` over the block's threads before this one, and over them all.
    ///
    /// # Safety
    /// All `BLOCK` threads must call it.
    unsafe fn scan_block(own: u32) -> (u32, u32) {
        #[address_space(shared)]
        static mut WARP_TOTALS: [MaybeUninit<u32>; WARPS] = [MaybeUninit::uninit(); WARPS];

        let warp = thread::thread_idx_x() as usize / LANES;
        let lane = thread::thread_idx_x() as usize % LANES;

        // Scan within the warp. Its last lane then holds the warp's total.
        let mut up_to_me = own;
        for distance in [1, 2, 4, 8, 16] {
            let earlier = unsafe { shuffle_up(ALL_LANES, up_to_me, distance) };
            if lane >= distance as usize {
                up_to_me += earlier;
            }
        }
        if lane == LANES - 1 {
            unsafe { WARP_TOTALS[warp] = MaybeUninit::new(up_to_me) };
        }
        thread::sync_threads(); // every warp has handed in

        // Add the totals of the warps before this one.
        let mut before_me = up_to_me - own;
        let mut total = 0;
        for other in 0..WARPS {
            let theirs = unsafe { WARP_TOTALS[other].assume_init() };
            before_me += if other < warp { theirs } else { 0 };
            total += theirs;
        }
        thread::sync_threads(); // all have read, so another call may write
        (before_me, total)
    }

    /// Whether there is an element `i`, and it is the first of its run.
    fn starts_a_run(input: &[u32], i: usize) -> bool {
        i < input.len() && (i == 0 || input[i] != input[i - 1])
    }

    /// Counts the runs that start in each block's piece of `input`.
    ///
    /// # Safety
    /// Blocks must have `BLOCK` threads. `counts` must have room for a number for each block.
    #[kernel]
    pub unsafe fn count_starts(input: &[u32], counts: *mut u32) {
        let i = thread::index_1d() as usize;
        let is_start = starts_a_run(input, i);
        let (_, total) = unsafe { scan_block(u32::from(is_start)) };
        if thread::thread_idx_x() == 0 {
            let block = thread::block_idx_x() as usize;
            unsafe { *counts.add(block) = total };
        }
    }

    /// Writes how many runs start before each block. The last offset is the count of all the runs.
    ///
    /// # Safety
    /// Launch one block of `BLOCK` threads. `offsets` must be one longer than `counts`.
    #[kernel]
    pub unsafe fn scan_counts(counts: &[u32], offsets: *mut u32) {
        // Take `BLOCK` counts at a time, and carry their total on to the next turn.
        let mut so_far = 0;
        for first in (0..counts.len() + 1).step_by(BLOCK) {
            let i = first + thread::thread_idx_x() as usize;
            let count = if i < counts.len() { counts[i] } else { 0 };
            let (before_me, total) = unsafe { scan_block(count) };
            if i <= counts.len() {
                unsafe { *offsets.add(i) = so_far + before_me };
            }
            so_far += total;
        }
    }

    /// Writes where in `input` each run starts.
    ///
    /// # Safety
    /// Launch it as `count_starts` was. `starts` must have room for a number for each run.
    #[kernel]
    pub unsafe fn keep_starts(input: &[u32], offsets: &[u32], starts: *mut u32) {
        let i = thread::index_1d();
        let is_start = starts_a_run(input, i as usize);
        let (before_me, _) = unsafe { scan_block(u32::from(is_start)) };
        if is_start {
            let block = thread::block_idx_x() as usize;
            let run = offsets[block] + before_me;
            unsafe { *starts.add(run as usize) = i };
        }
    }

    /// Writes each run's value and length, with a thread for each run.
    ///
    /// # Safety
    /// Launch along x only. `values` and `lengths` must be as long as `starts`.
    #[kernel]
    pub unsafe fn describe_runs(
        input: &[u32],
        starts: &[u32],
        values: *mut u32,
        lengths: *mut u32,
    ) {
        let run = thread::index_1d() as usize;
        if run < starts.len() {
            let start = starts[run];
            // A run ends where the next starts, and the last where the input ends.
            let end = if run + 1 < starts.len() { starts[run + 1] } else { input.len() as u32 };
            unsafe { *values.add(run) = input[start as usize] };
            unsafe { *lengths.add(run) = end - start };
        }
    }
}

use device::BLOCK;

/// Gives each run's value, and each run's length.
pub fn run_lengths(stream: &Stream, input: &Buffer<u32>) -> Result<(Buffer<u32>, Buffer<u32>)> {
    let blocks = input.len().div_ceil(BLOCK).max(1);
    let by_element = LaunchConfig::new(blocks as u32, BLOCK as u32);
    let one_block = LaunchConfig::new(1, BLOCK as u32);

    // Count the starts in each block, and scan those counts.
    let mut counts = stream.alloc(blocks)?;
    let mut offsets = stream.alloc(blocks + 1)?;
    // SAFETY: there is a count for each block, and one offset more.
    unsafe {
        device::count_starts(stream, by_element, input, &mut counts)?;
        device::scan_counts(stream, one_block, &counts, &mut offsets)?;
    }

    // Fetch the last offset, which is the number of runs.
    let last_offset = offsets.slice(blocks..blocks + 1)?;
    let runs = stream.clone_dtoh(&last_offset)?[0] as usize;
    let run_blocks = runs.div_ceil(BLOCK).max(1);
    let by_run = LaunchConfig::new(run_blocks as u32, BLOCK as u32);

    // Keep the starts, and work out the result from them.
    let mut starts = stream.alloc(runs)?;
    let mut values = stream.alloc(runs)?;
    let mut lengths = stream.alloc(runs)?;
    // SAFETY: each of the three has room for every run.
    unsafe {
        device::keep_starts(stream, by_element, input, &offsets, &mut starts)?;
        device::describe_runs(stream, by_run, input, &starts, &mut values, &mut lengths)?;
    }
    Ok((values, lengths))
}
