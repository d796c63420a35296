//! If each vertex takes the least of its neighbours' labels, again and again, you pass. But a label
//! then moves about one edge a launch, so a long path needs as many launches as it has vertices.
//!
//! This is *union-find*, which looks at each edge once. Every vertex points to a parent, and one
//! that points to itself is a *root*. An edge joins two trees by making the higher root point to
//! the lower. Parents are always lower than their children, so no loop can form, and each island
//! ends as one tree with its lowest vertex at the root.
//!
//! Another thread may give that higher root a parent first. `compare_exchange` notices, and the
//! loser tries again from there. No thread ever waits for another.
//!
//! Trees could grow as deep as the path is long. So whoever climbs one also points each vertex that
//! it passes at its grandparent, which is *pointer jumping*. Threads may overwrite each other's
//! jumps, and no harm is done: either value is a lower vertex of the same tree.
//!
//! A hub's edges are still one thread's work. A thread for each edge would cure that.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use cuda_std::{kernel, thread};

    /// Climbs from `vertex` to the root of its tree, and shortens the way for the next climber.
    fn root_of(parents: &[AtomicU32], mut vertex: u32) -> u32 {
        let mut parent = parents[vertex as usize].load(Relaxed);
        while parent != vertex {
            let grandparent = parents[parent as usize].load(Relaxed);
            if grandparent != parent {
                parents[vertex as usize].store(grandparent, Relaxed);
            }
            vertex = parent;
            parent = grandparent;
        }
        vertex
    }

    /// Makes one tree of those that `a` and `b` are in.
    fn join(parents: &[AtomicU32], mut a: u32, mut b: u32) {
        loop {
            a = root_of(parents, a);
            b = root_of(parents, b);
            if a == b {
                return;
            }
            let lower = a.min(b);
            let higher = a.max(b);
            // This succeeds only if `higher` is still a root.
            let link = parents[higher as usize].compare_exchange(higher, lower, Relaxed, Relaxed);
            if link.is_ok() {
                return;
            }
        }
    }

    /// Makes each vertex a tree by itself.
    ///
    /// # Safety
    /// Launch along x. `parents` must have room for so many `vertices`.
    #[kernel]
    pub unsafe fn separate(parents: *mut u32, vertices: u32) {
        let vertex = thread::index_1d();
        if vertex < vertices {
            unsafe { *parents.add(vertex as usize) = vertex };
        }
    }

    /// Joins the trees at the two ends of every edge.
    ///
    /// # Safety
    /// Launch along x.
    #[kernel]
    pub unsafe fn join_all(offsets: &[u32], columns: &[u32], parents: &[AtomicU32]) {
        let vertex = thread::index_1d();
        if vertex as usize >= parents.len() {
            return;
        }
        let start = offsets[vertex as usize];
        let end = offsets[vertex as usize + 1];
        for edge in start..end {
            let neighbour = columns[edge as usize];
            // Each edge is in two rows, and once is enough.
            if neighbour < vertex {
                join(parents, vertex, neighbour);
            }
        }
    }

    /// Writes each vertex's root.
    ///
    /// # Safety
    /// Launch along x. `labels` must be another buffer, as long as `parents`.
    #[kernel]
    pub unsafe fn label(parents: &[AtomicU32], labels: *mut u32) {
        let vertex = thread::index_1d();
        if (vertex as usize) < parents.len() {
            let root = root_of(parents, vertex);
            unsafe { *labels.add(vertex as usize) = root };
        }
    }
}

/// The threads in a block.
const BLOCK: u32 = 256;

/// Gives, for each vertex, the lowest vertex that a path joins it to.
pub fn islands(
    stream: &Stream,
    offsets: &Buffer<u32>,
    columns: &Buffer<u32>,
) -> Result<Buffer<u32>> {
    let vertices = offsets.len() - 1;
    let mut parents = stream.alloc(vertices)?;
    let mut labels = stream.alloc(vertices)?;
    let blocks = (vertices as u32).div_ceil(BLOCK);
    let config = LaunchConfig::new(blocks, BLOCK);
    // SAFETY: the launches are along x, and each buffer has a number for each vertex.
    unsafe {
        device::separate(stream, config, &mut parents, vertices as u32)?;
        device::join_all(stream, config, offsets, columns, &mut parents)?;
        device::label(stream, config, &mut parents, &mut labels)?;
    }
    Ok(labels)
}
