//! Two vertices of a graph are on the same island if a path of edges joins them. The islands are
//! called its **connected components**. A shop finds them to learn which of its accounts belong to
//! one customer. Return a new buffer with a label for each vertex: the lowest vertex of its island.
//!
//! The graph is in the CSR format: vertex `v` has the neighbours in `columns` from `offsets[v]` up
//! to `offsets[v + 1]`. It is undirected, so each edge is in the rows of both its ends. There is at
//! least one vertex, and there may be no edges. Expect vertices that are alone, paths of over a
//! hundred vertices, and a hub with hundreds of neighbours.
//!
//! Leave the graph as it is, and on the device. You may copy a few numbers to or from the host for
//! each launch, such as a flag that says whether anything changed. If you work in rounds, stop after
//! one that changes nothing: a round for each vertex is too long a chain to pass.
//!
//! Six vertices with the edges 0–4, 4–2 and 3–5 get the labels `[0, 1, 0, 3, 0, 3]`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernels.
}

/// Gives, for each vertex, the lowest vertex that a path joins it to.
pub fn islands(
    stream: &Stream,
    offsets: &Buffer<u32>,
    columns: &Buffer<u32>,
) -> Result<Buffer<u32>> {
    todo!()
}
