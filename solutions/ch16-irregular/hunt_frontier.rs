//! A vertex with no edges has the same start as the vertex after it. The search stopped at the
//! first equal start that it met, which could be that of the vertex with no edges. The thread then
//! read beyond that vertex's row, and followed somebody else's edge. The owner is the *last* vertex
//! that starts at or before the thread, so the search must go on past a match.
//!
//! The `load` and the `store` were each atomic, so there was no data race to find. But the pair was
//! not. Two threads could both load 0 before either stored 1, and then both listed the vertex.
//! `swap` is both in one step, so only one thread gets the 0. The `load` can stay as a short cut,
//! since a mark is never taken off.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// The place in the frontier of the vertex that has edge number `i` of this step.
fn owner_of(starts: &[u32], i: u32) -> usize {
    let mut low = 0;
    let mut high = starts.len() - 1;
    while high - low > 1 {
        let middle = (low + high) / 2;
        if starts[middle] <= i {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// Marks and lists the frontier's neighbours that have not been visited.
///
/// # Safety
/// Launch along x. `next` must have room for a vertex for each edge, and `count[0]` must be 0.
#[kernel]
pub unsafe fn hunt_frontier(
    offsets: &[u32],
    columns: &[u32],
    frontier: &[u32],
    starts: &[u32],
    visited: &[AtomicU32],
    next: *mut u32,
    count: &[AtomicU32],
) {
    let i = thread::index_1d();
    let edges = starts[frontier.len()];
    if i >= edges {
        return;
    }

    let owner = owner_of(starts, i);
    let vertex = frontier[owner] as usize;
    let edge = offsets[vertex] + (i - starts[owner]);
    let neighbour = columns[edge as usize];

    let mark = &visited[neighbour as usize];
    if mark.load(Relaxed) == 0 && mark.swap(1, Relaxed) == 0 {
        let place = count[0].fetch_add(1, Relaxed);
        unsafe { *next.add(place as usize) = neighbour };
    }
}
