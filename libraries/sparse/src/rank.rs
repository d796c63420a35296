//! PageRank: how much of its time a random walk spends at each vertex.

use crate::{Csr, Matrix};
use anyhow::Result;
use gpu::Stream;

// ANCHOR: constants
/// The probability that the walk follows an edge, and does not jump to just any vertex.
pub const DAMPING: f64 = 0.85;
/// The ranks are settled when their changes add up to less than this.
const SETTLED: f64 = 1e-6;
/// The changes shrink by `DAMPING` a round or better, so after this many only rounding is left.
const MOST_ROUNDS: usize = 100;
// ANCHOR_END: constants

/// What [`page_rank`] found.
pub struct Ranks {
    /// One for each vertex. They add up to 1.
    pub ranks: Vec<f32>,
    /// How many products it took.
    pub rounds: usize,
}

// ANCHOR: incoming
/// A row for each vertex, with the share of its rank that each other vertex hands to it.
pub fn incoming(graph: &Csr) -> Result<Csr> {
    let vertices = graph.vertices()?;
    let mut entries = Vec::new();
    for (from, to, _) in graph.entries() {
        let degree = graph.row(from as usize).len();
        entries.push((to, from, 1.0 / degree as f32));
    }
    Csr::from_entries(vertices, vertices, entries)
}
// ANCHOR_END: incoming

// ANCHOR: page_rank
/// Ranks a graph's vertices. Every entry is an edge, whatever its value.
pub fn page_rank(stream: &Stream, graph: &Csr) -> Result<Ranks> {
    let vertices = graph.vertices()?;
    let mut incoming = Matrix::new(stream, &incoming(graph)?)?;
    let mut ranks = stream.clone_htod(&vec![1.0 / vertices as f32; vertices])?;
    let mut received = stream.alloc(vertices)?;
    let mut changes = stream.alloc(vertices)?;
    let mut rounds = 0;
    while rounds < MOST_ROUNDS {
        incoming.multiply_into(&ranks, &mut received)?;
        // All the rank that followed no edge, whether by choice or from a dead end, is spread evenly.
        let followed = DAMPING * ops::sum(stream, &received)?;
        let from_jumps = ((1.0 - followed) / vertices as f64) as f32;
        let config = ops::each(vertices);
        // SAFETY: there is a thread for each vertex, and each buffer has a number for each.
        unsafe {
            kernels::graphs::next_ranks(
                stream,
                config,
                &received,
                &mut ranks,
                &mut changes,
                DAMPING as f32,
                from_jumps,
            )?
        };
        rounds += 1;
        if ops::sum(stream, &changes)? < SETTLED {
            break;
        }
    }
    Ok(Ranks { ranks: stream.clone_dtoh(&ranks)?, rounds })
}
// ANCHOR_END: page_rank

/// The reference: each vertex pushes its rank along its edges, in `f64`.
pub fn page_rank_on_cpu(graph: &Csr) -> Result<Vec<f32>> {
    let vertices = graph.vertices()?;
    let mut ranks = vec![1.0 / vertices as f64; vertices];
    for _ in 0..MOST_ROUNDS {
        let mut next = vec![0.0; vertices];
        let mut jumping = 1.0 - DAMPING;
        for vertex in 0..vertices {
            let neighbours = &graph.columns()[graph.row(vertex)];
            if neighbours.is_empty() {
                jumping += DAMPING * ranks[vertex];
            }
            for neighbour in neighbours {
                next[*neighbour as usize] += DAMPING * ranks[vertex] / neighbours.len() as f64;
            }
        }
        ranks = next.iter().map(|rank| rank + jumping / vertices as f64).collect();
    }
    Ok(ranks.iter().map(|rank| *rank as f32).collect())
}
