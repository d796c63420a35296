//! Breadth-first search: the fewest edges from one vertex to each of the others.

use crate::Csr;
use anyhow::{Result, ensure};
use gpu::{Buffer, Stream, View};
use kernels::graphs;
use std::collections::VecDeque;
use std::mem::swap;

/// The distance of a vertex to which no path leads.
pub const UNREACHED: u32 = u32::MAX;

/// How a level's work is shared out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    /// A thread for each vertex of the frontier.
    ByVertex,
    /// A thread for each of the frontier's edges, which takes a scan first.
    ByEdge,
}

impl Sharing {
    // ANCHOR: choose
    /// By vertex, unless one vertex has enough edges to keep the rest of the device waiting.
    pub fn choose(graph: &Csr) -> Self {
        const MOST_FOR_ONE_THREAD: usize = 64;
        if graph.longest_row() <= MOST_FOR_ONE_THREAD { Self::ByVertex } else { Self::ByEdge }
    }
    // ANCHOR_END: choose
}

/// A graph on a device, to search from any vertex.
pub struct Graph {
    stream: Stream,
    offsets: Buffer<u32>,
    neighbours: Buffer<u32>,
}

/// What one level of a search changes.
struct Progress {
    level: u32,
    distances: Buffer<u32>,
    next: Buffer<u32>,
    next_len: Buffer<u32>,
}

impl Graph {
    /// Every entry is an edge from its row to its column, whatever its value.
    pub fn new(stream: &Stream, graph: &Csr) -> Result<Self> {
        graph.vertices()?;
        let stream = stream.pooled()?;
        let offsets = stream.clone_htod(graph.offsets())?;
        let neighbours = stream.clone_htod(graph.columns())?;
        Ok(Self { stream, offsets, neighbours })
    }

    /// Each vertex's distance from `source`, or [`UNREACHED`].
    pub fn distances(&self, source: usize, sharing: Sharing) -> Result<Buffer<u32>> {
        let stream = &self.stream;
        let vertices = self.offsets.len() - 1;
        ensure!(source < vertices, "a graph of {vertices} vertices has no vertex {source}");
        // ANCHOR: start
        let mut progress = Progress {
            level: 0,
            distances: stream.alloc(vertices)?,
            next: stream.alloc_zeros(vertices)?,
            next_len: stream.alloc(1)?,
        };
        let mut frontier = stream.alloc_zeros(vertices)?;
        let Progress { distances, .. } = &mut progress;
        // SAFETY: there is a thread for each vertex, and both buffers have room for them all.
        unsafe {
            graphs::start(
                stream,
                ops::each(vertices),
                distances,
                &mut frontier,
                vertices as u32,
                source as u32,
            )?
        };
        // ANCHOR_END: start

        // ANCHOR: levels
        let mut frontier_len = 1;
        while frontier_len > 0 {
            progress.level += 1;
            stream.memset_zeros(&mut progress.next_len)?;
            let current = frontier.slice(0..frontier_len)?;
            match sharing {
                Sharing::ByVertex => self.by_vertex(current, &mut progress)?,
                Sharing::ByEdge => self.by_edge(current, &mut progress)?,
            }
            // The host waits here, since it needs the length to size the next launch.
            frontier_len = stream.clone_dtoh(&progress.next_len)?[0] as usize;
            swap(&mut frontier, &mut progress.next);
        }
        // ANCHOR_END: levels
        Ok(progress.distances)
    }

    // ANCHOR: by_vertex
    fn by_vertex(&self, frontier: View<u32>, progress: &mut Progress) -> gpu::Result<()> {
        let Self { stream, offsets, neighbours } = self;
        let Progress { level, distances, next, next_len } = progress;
        let config = ops::each(frontier.len());
        // SAFETY: there is a thread for each vertex of the frontier, and `next` has room for all.
        unsafe {
            graphs::thread_a_vertex(
                stream, config, offsets, neighbours, &frontier, distances, next, next_len, *level,
            )
        }
    }
    // ANCHOR_END: by_vertex

    // ANCHOR: by_edge
    fn by_edge(&self, frontier: View<u32>, progress: &mut Progress) -> gpu::Result<()> {
        let Self { stream, offsets, neighbours } = self;
        let Progress { level, distances, next, next_len } = progress;
        let len = frontier.len();

        // 1. Number the frontier's edges.
        let mut degrees = stream.alloc(len + 1)?;
        // SAFETY: there is a thread, and room, for each vertex and one more.
        unsafe { graphs::degrees(stream, ops::each(len + 1), offsets, &frontier, &mut degrees)? };
        let starts = ops::exclusive_scan(stream, &degrees)?;
        let edges = stream.clone_dtoh(&starts.slice(len..len + 1)?)?[0];

        // 2. Give each a thread.
        let config = ops::each(edges as usize);
        // SAFETY: there is a thread for each edge, and `next` has room for every vertex.
        unsafe {
            graphs::thread_an_edge(
                stream, config, offsets, neighbours, &frontier, &starts, distances, next, next_len,
                *level,
            )
        }
    }
    // ANCHOR_END: by_edge
}

// ANCHOR: on_cpu
/// The reference, with a queue. The graph must be square, and have the vertex `source`.
pub fn distances_on_cpu(graph: &Csr, source: usize) -> Vec<u32> {
    let mut distances = vec![UNREACHED; graph.rows()];
    distances[source] = 0;
    let mut queue = VecDeque::from([source]);
    while let Some(vertex) = queue.pop_front() {
        for edge in graph.row(vertex) {
            let neighbour = graph.columns()[edge] as usize;
            if distances[neighbour] == UNREACHED {
                distances[neighbour] = distances[vertex] + 1;
                queue.push_back(neighbour);
            }
        }
    }
    distances
}
// ANCHOR_END: on_cpu
