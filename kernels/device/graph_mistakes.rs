//! A level of breadth-first search that is wrong on purpose.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// The distance of a vertex that the search has not reached.
const UNREACHED: u32 = u32::MAX;

/// Like `graphs::thread_a_vertex`, but two threads can both take one neighbour to be new.
///
/// # Safety
/// Launch a thread for each vertex of the frontier, along x. `next` must have room for a vertex for
/// each of the frontier's edges, and `next_len[0]` must start as 0.
#[kernel]
pub unsafe fn load_then_store(
    offsets: &[u32],
    neighbours: &[u32],
    frontier: &[u32],
    distances: &[AtomicU32],
    next: *mut u32,
    next_len: &[AtomicU32],
    level: u32,
) {
    let i = thread::index_1d() as usize;
    if i >= frontier.len() {
        return;
    }
    let vertex = frontier[i] as usize;
    for edge in offsets[vertex]..offsets[vertex + 1] {
        let neighbour = neighbours[edge as usize];
        // ANCHOR: load_then_store
        let distance = &distances[neighbour as usize];
        if distance.load(Relaxed) == UNREACHED {
            distance.store(level, Relaxed);
            let slot = next_len[0].fetch_add(1, Relaxed);
            unsafe { *next.add(slot as usize) = neighbour };
        }
        // ANCHOR_END: load_then_store
    }
}
