#[path = "common/sparse.rs"]
mod sparse;

use anyhow::{Context, Result, bail, ensure};
use gpu::{Buffer, Stream};
use judge::cost::{BYTES_COPIED, LAUNCHES};
use judge::technique::at_most_or;
use judge::{Seen, Trial, expect_values, random_whole};
use sparse::{Pattern, shuffled};

type Islands = fn(&Stream, &Buffer<u32>, &Buffer<u32>) -> gpu::Result<Buffer<u32>>;
type Edges = Vec<(u32, u32)>;

/// What may be copied for each launch: four numbers.
const BYTES_A_LAUNCH: usize = 16;

pub fn check(trial: &Trial, answer: Islands) -> Result<()> {
    if trial.is_timing() {
        let vertices = 1 << 21;
        return case(trial, answer, vertices, "in paths of 100", paths(&shuffled(vertices), 100));
    }
    let in_order: Vec<u32> = (0..113).collect();
    case(trial, answer, 6, "with the edges 0–4, 4–2 and 3–5", vec![(0, 4), (4, 2), (3, 5)])?;
    case(trial, answer, 1, "with no edges", vec![])?;
    case(trial, answer, 33, "with no edges", vec![])?;
    case(trial, answer, 31, "with a few random edges", scattered(31, 20))?;
    case(trial, answer, 4099, "with many random edges", scattered(4099, 14_000))?;
    case(trial, answer, 257, "with a few random edges", scattered(257, 160))?;
    case(trial, answer, 113, "in one path, in order", paths(&in_order, 113))?;
    case(trial, answer, 521, "of which the last is a hub", hub(521))?;
    case(trial, answer, 1009, "in paths of 100", paths(&shuffled(1009), 100))
}

fn case(trial: &Trial, answer: Islands, vertices: usize, shape: &str, edges: Edges) -> Result<()> {
    let stream = &trial.default_stream();
    let graph = undirected(vertices, edges);
    let expected = labels_of(&graph, vertices);
    let offsets = stream.clone_htod(&graph.offsets)?;
    let columns = stream.clone_htod(&graph.columns)?;
    let right = |labels: Buffer<u32>, _: &Seen| {
        let actual = stream.clone_dtoh(&labels)?;
        ensure!(
            actual.len() == vertices,
            "there should be {vertices} labels, but there are {}",
            actual.len()
        );
        if let Some(vertex) = (0..vertices).find(|vertex| actual[*vertex] != expected[*vertex]) {
            bail!(
                "the label of vertex {vertex} should be {}, but is {}",
                expected[vertex],
                actual[vertex]
            );
        }
        expect_values(&graph.offsets, &stream.clone_dtoh(&offsets)?, 0.0)
            .context("`offsets` was changed:")?;
        expect_values(&graph.columns, &stream.clone_dtoh(&columns)?, 0.0)
            .context("`columns` was changed:")
    };
    let technique = |seen: &Seen| {
        let launches = seen.total(&LAUNCHES) as usize;
        let advice = "have a kernel give the labels their first values, and copy back only a flag";
        at_most_or(seen, &BYTES_COPIED, BYTES_A_LAUNCH * (launches + 1), advice)
    };
    let noun = if vertices == 1 { "vertex" } else { "vertices" };
    let given = format!("{vertices} {noun} {shape}");
    trial.case(&given, || answer(stream, &offsets, &columns), right, technique)
}

/// Joins each of `order` to the next, but for a gap after every so many.
fn paths(order: &[u32], len: usize) -> Edges {
    order.chunks(len).flat_map(|path| path.windows(2)).map(|pair| (pair[0], pair[1])).collect()
}

fn scattered(vertices: u32, edges: usize) -> Edges {
    let from = random_whole(1, edges, 0..vertices);
    let to = random_whole(2, edges, 0..vertices);
    from.into_iter().zip(to).filter(|(from, to)| from != to).collect()
}

/// The last vertex is joined to two in every three of the others.
fn hub(vertices: u32) -> Edges {
    let last = vertices - 1;
    (0..last).filter(|vertex| vertex % 3 != 0).map(|vertex| (last, vertex)).collect()
}

fn undirected(vertices: usize, edges: Edges) -> Pattern {
    let mut rows = vec![Vec::new(); vertices];
    for (a, b) in edges {
        rows[a as usize].push(b);
        rows[b as usize].push(a);
    }
    for row in &mut rows {
        row.sort_unstable();
        row.dedup();
    }
    Pattern::of_rows(&rows)
}

/// Floods each island from its lowest vertex.
fn labels_of(graph: &Pattern, vertices: usize) -> Vec<u32> {
    let mut labels = vec![None; vertices];
    for lowest in 0..vertices as u32 {
        let mut stack = vec![lowest];
        while let Some(vertex) = stack.pop() {
            if labels[vertex as usize].is_none() {
                labels[vertex as usize] = Some(lowest);
                stack.extend(graph.row(vertex as usize));
            }
        }
    }
    labels.into_iter().flatten().collect()
}
