//! This is one step of a breadth-first search, with a thread for each edge that leaves the
//! `frontier`. It should mark every neighbour that is not yet `visited` with a 1, and put it in
//! `next` exactly once, in any order. `count[0]` starts at 0, and must end as the length of that
//! list. The graph is directed, and in the CSR format.
//!
//! `starts` is the scan of the frontier's degrees: the edges of `frontier[p]` go to the threads
//! from `starts[p]` up to `starts[p + 1]`.
//!
//! The kernel is right for a tree in which every vertex of the frontier has children. It has two
//! bugs. Run the check, and mend them one at a time.
//!
//! With the edges 0→3, 2→3 and 2→4, the frontier `[0, 1, 2]` has the starts `[0, 1, 1, 3]`, and the
//! next frontier is 3 and 4.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{kernel, thread};

/// The place in the frontier of the vertex that has edge number `i` of this step.
fn owner_of(starts: &[u32], i: u32) -> usize {
    let mut low = 0;
    let mut high = starts.len() - 1;
    while high - low > 1 {
        let middle = (low + high) / 2;
        if starts[middle] == i {
            return middle;
        } else if starts[middle] < i {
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

    // TODO: one bug is in finding the neighbour, and one in what is done with it.
    let owner = owner_of(starts, i);
    let vertex = frontier[owner] as usize;
    let edge = offsets[vertex] + (i - starts[owner]);
    let neighbour = columns[edge as usize];

    let mark = &visited[neighbour as usize];
    if mark.load(Relaxed) == 0 {
        mark.store(1, Relaxed);
        let place = count[0].fetch_add(1, Relaxed);
        unsafe { *next.add(place as usize) = neighbour };
    }
}
