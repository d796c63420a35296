//! A build system runs a job once all the jobs that it waits for have finished. Write one step of
//! that. The frontier is `finished`, the jobs that have just ended, and there is a thread for each.
//!
//! The graph is in the CSR format: row `j` lists the jobs that wait for job `j`. `waiting` says how
//! many jobs each is still waiting for. Take 1 from it for every edge that leaves a finished job.
//! Put each job that this brings down to 0 in `ready`, exactly once and in any order. `count[0]`
//! starts at 0, and must end as the length of that list.
//!
//! Say job 2 waits for jobs 0 and 1, and job 3 for jobs 1 and 2, so `waiting` is `[0, 0, 2, 2]`.
//! When 0 and 1 finish, it becomes `[0, 0, 0, 1]`, and the list is `[2]`.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// Lists the jobs for which the `finished` ones were the last to wait for.
///
/// # Safety
/// Launch along x. `ready` must have room for every job, and `count[0]` must be 0.
#[kernel]
pub unsafe fn ready_jobs(
    offsets: &[u32],
    columns: &[u32],
    finished: &[u32],
    waiting: &[AtomicU32],
    ready: *mut u32,
    count: &[AtomicU32],
) {
    let i = thread::index_1d() as usize;
    if i >= finished.len() {
        return;
    }
    let job = finished[i] as usize;

    // TODO: tell each job that waits for this one, and list those that need wait no longer.
}
