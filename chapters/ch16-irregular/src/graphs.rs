//! Ranking a graph's vertices, and searching it.

use anyhow::{Result, ensure};
use course::experiment::{Experiment, Trial, columns};
use course::recorded::Work;
use course::{Table, check_against_cpu, grouped};
use gpu::Stream;
use sparse::rank::{Ranks, page_rank, page_rank_on_cpu};
use sparse::search::{Graph, Sharing, UNREACHED, distances_on_cpu};
use sparse::{Csr, made_up};

/// What to call a vertex.
pub type Names<'n> = &'n dyn Fn(usize) -> String;

/// The most rows in a table of ranks, or of levels.
const SHOWN: usize = 10;

/// Prints the vertices of the highest rank.
pub fn rank(stream: &Stream, graph: &Csr, name: Names) -> Result<()> {
    let Ranks { ranks, rounds } = page_rank(stream, graph)?;
    let mut in_order: Vec<usize> = (0..ranks.len()).collect();
    in_order.sort_by(|a, b| ranks[*b].total_cmp(&ranks[*a]));
    let mut table = Table::new(&["vertex", "rank", "edges to it"]);
    for &vertex in in_order.iter().take(SHOWN) {
        let edges = graph.columns().iter().filter(|to| **to as usize == vertex).count();
        table.row(&[
            &name(vertex),
            &format!("{:.4}%", 100.0 * ranks[vertex]),
            &grouped(edges as u64),
        ]);
    }
    println!("After {rounds} round(s), the highest ranks are:\n{table}");

    let expected = page_rank_on_cpu(graph)?;
    let gap: f64 =
        ranks.iter().zip(expected).map(|(found, expected)| f64::from(found - expected).abs()).sum();
    ensure!(gap < 1e-4, "the device's ranks differ from the CPU's by {gap} in all");
    println!("ok: the ranks match the CPU's");
    Ok(())
}

/// Prints the size of each level's frontier.
pub fn search(stream: &Stream, graph: &Csr, source: usize, name: Names) -> Result<()> {
    // ANCHOR: search
    let on_device = Graph::new(stream, graph)?;
    let distances = on_device.distances(source, Sharing::choose(graph))?;
    let distances = stream.clone_dtoh(&distances)?;
    // ANCHOR_END: search
    let at = |distance: u32| {
        let distances = &distances;
        (0..distances.len()).filter(move |vertex| distances[*vertex] == distance)
    };
    let furthest =
        distances.iter().copied().filter(|distance| *distance != UNREACHED).max().unwrap_or(0);
    let mut table = Table::new(&["distance", "vertices", "their edges", "the first of them"]);
    table.mark_as_text(3);
    for distance in (0..=furthest).take(SHOWN) {
        let edges: usize = at(distance).map(|vertex| graph.row(vertex).len()).sum();
        let first = at(distance).next().map(name).unwrap_or_default();
        table.row(&[
            &distance,
            &grouped(at(distance).count() as u64),
            &grouped(edges as u64),
            &first,
        ]);
    }
    println!("From `{}`:\n{table}", name(source));
    let unreached = grouped(at(UNREACHED).count() as u64);
    println!(
        "The greatest distance is {}. Vertices that no path leads to: {unreached}.",
        grouped(furthest.into())
    );
    check_against_cpu(&distances_on_cpu(graph, source), &distances)
}

/// Its size is the graph's vertices.
pub const SEARCH: Experiment = Experiment {
    name: "frontier",
    sizes: (2048, 1 << 22),
    bytes: |vertices| 100 * vertices,
    columns: &[columns::INSTRUCTIONS, columns::LOAD_SECTORS],
    run: searches,
};

fn searches(trial: &mut Trial, vertices: usize) -> Result<()> {
    let stream = &trial.stream.clone();
    let csr = made_up::power_law(vertices)?;
    let [vertices, edges, most] =
        [vertices, csr.values().len(), csr.longest_row()].map(|count| grouped(count as u64));
    trial.describe(format!(
        "a whole search of {vertices} vertices and {edges} edges, {most} from one vertex"
    ));
    let expected = distances_on_cpu(&csr, 0);
    let graph = Graph::new(stream, &csr)?;
    for (name, sharing) in
        [("a-thread-a-vertex", Sharing::ByVertex), ("a-thread-an-edge", Sharing::ByEdge)]
    {
        let run = |distances: &mut _| {
            *distances = graph.distances(0, sharing)?;
            Ok(())
        };
        trial.contender((name, Work::Unstated), &mut stream.alloc(0)?, run, |distances| {
            ensure!(stream.clone_dtoh(distances)? == expected, "some distance is wrong");
            Ok(())
        })?;
    }
    Ok(())
}
