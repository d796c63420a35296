//! PageRank's last step, and breadth-first search. A graph is a CSR matrix without its values.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_std::{GpuFloat, kernel, thread};

// ANCHOR: next_ranks
/// Replaces each vertex's rank, and notes by how much it changed.
///
/// # Safety
/// Launch a thread for each vertex, along x. `ranks` and `changes` must be as long as `received`.
#[kernel]
pub unsafe fn next_ranks(
    received: &[f32],
    ranks: *mut f32,
    changes: *mut f32,
    damping: f32,
    from_jumps: f32,
) {
    let vertex = thread::index_1d() as usize;
    if vertex < received.len() {
        let old_rank = unsafe { *ranks.add(vertex) };
        let new_rank = damping * received[vertex] + from_jumps;
        unsafe { *ranks.add(vertex) = new_rank };
        unsafe { *changes.add(vertex) = GpuFloat::abs(new_rank - old_rank) };
    }
}
// ANCHOR_END: next_ranks

// ANCHOR: start
/// The distance of a vertex that the search has not reached.
const UNREACHED: u32 = u32::MAX;

/// Begins a search: only `source` has a distance, and it is the whole frontier.
///
/// # Safety
/// Launch a thread for each vertex, along x. `distances` must have room for them all, and `frontier`
/// for one.
#[kernel]
pub unsafe fn start(distances: *mut u32, frontier: *mut u32, vertices: u32, source: u32) {
    let vertex = thread::index_1d();
    if vertex == source {
        unsafe { *distances.add(vertex as usize) = 0 };
        unsafe { *frontier = source };
    } else if vertex < vertices {
        unsafe { *distances.add(vertex as usize) = UNREACHED };
    }
}
// ANCHOR_END: start

// ANCHOR: visit
/// If `vertex` is new, gives it the distance `level` and puts it in the next frontier.
///
/// # Safety
/// `next` must have room for every vertex, and `next_len` must count those that it holds.
#[inline(always)]
unsafe fn visit(
    vertex: u32,
    level: u32,
    distances: &[AtomicU32],
    next: *mut u32,
    next_len: &AtomicU32,
) {
    let distance = &distances[vertex as usize];
    // Most edges lead somewhere old, and a load is cheaper than an exchange.
    if distance.load(Relaxed) != UNREACHED {
        return;
    }
    // Several threads may have come this far. Just one of them wins.
    if distance.compare_exchange(UNREACHED, level, Relaxed, Relaxed).is_ok() {
        let slot = next_len.fetch_add(1, Relaxed);
        unsafe { *next.add(slot as usize) = vertex };
    }
}
// ANCHOR_END: visit

// ANCHOR: thread_a_vertex
/// One level of the search. Each thread follows all the edges of one vertex of the frontier.
///
/// # Safety
/// Launch a thread for each vertex of the frontier, along x. `next` must have room for every vertex
/// that is not yet reached, and `next_len[0]` must start as 0.
#[kernel]
pub unsafe fn thread_a_vertex(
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
        unsafe { visit(neighbour, level, distances, next, &next_len[0]) };
    }
}
// ANCHOR_END: thread_a_vertex

// ANCHOR: degrees
/// Counts the edges of each vertex of the frontier. A 0 follows them, so that a scan gives their total.
///
/// # Safety
/// Launch a thread for each vertex of the frontier and one more, along x. `degrees` must have room
/// for that many.
#[kernel]
pub unsafe fn degrees(offsets: &[u32], frontier: &[u32], degrees: *mut u32) {
    let i = thread::index_1d() as usize;
    if i < frontier.len() {
        let vertex = frontier[i] as usize;
        unsafe { *degrees.add(i) = offsets[vertex + 1] - offsets[vertex] };
    } else if i == frontier.len() {
        unsafe { *degrees.add(i) = 0 };
    }
}
// ANCHOR_END: degrees

// ANCHOR: thread_an_edge
/// One level of the search. Each thread follows one of the frontier's edges.
///
/// # Safety
/// Launch a thread for each of those edges, along x. `starts` must be the exclusive scan of what
/// `degrees` wrote. The rest is as for `thread_a_vertex`.
#[kernel]
#[allow(clippy::too_many_arguments)]
pub unsafe fn thread_an_edge(
    offsets: &[u32],
    neighbours: &[u32],
    frontier: &[u32],
    starts: &[u32],
    distances: &[AtomicU32],
    next: *mut u32,
    next_len: &[AtomicU32],
    level: u32,
) {
    let i = thread::index_1d();
    let edges = starts[frontier.len()];
    if i >= edges {
        return;
    }
    // A binary search for the edge's owner: the last vertex whose edges start at or before it.
    let owner = starts.partition_point(|start| *start <= i) - 1;
    let vertex = frontier[owner] as usize;
    let edge = offsets[vertex] + (i - starts[owner]);
    let neighbour = neighbours[edge as usize];
    unsafe { visit(neighbour, level, distances, next, &next_len[0]) };
}
// ANCHOR_END: thread_an_edge
