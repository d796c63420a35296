#[path = "common/frontiers.rs"]
mod frontiers;
#[path = "common/sparse.rs"]
mod sparse;

use anyhow::{Context, Result};
use frontiers::{BLANK, expect_each_once};
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, LONG, Seen, expect_values};
use sparse::{Pattern, offsets_of, row_lengths, shuffled};
use std::cell::RefCell;

pub fn check(answer: &Answer) -> Result<()> {
    // Each bug shows first in a graph that is small enough to follow by hand.
    if !answer.trial.is_timing() {
        let rows = [vec![4], vec![], vec![5], vec![2], vec![], vec![]];
        let graph = Pattern::of_rows(&rows);
        step(answer, "the edges 0→4, 2→5 and 3→2, and the frontier [0, 1, 3]", &graph, &[0, 1, 3])?;
        let rows = [vec![2], vec![2, 3], vec![], vec![]];
        let graph = Pattern::of_rows(&rows);
        step(answer, "the edges 0→2, 1→2 and 1→3, and the frontier [0, 1]", &graph, &[0, 1])?;
    }

    // The vertices, those in the frontier, the most edges from an ordinary one, and from the hub.
    let small = [
        (1, 1, 1, 1),
        (31, 9, 4, 0),
        (33, 20, 9, 33),
        (257, 100, 2, 2),
        (8209, 1009, 5, 4099),
        (5, 0, 2, 2),
    ];
    for (vertices, len, most, from_the_hub) in
        answer.trial.sizes(small, (LONG / 8, LONG / 32, 16, 1 << 20))
    {
        let order = shuffled(vertices);
        let mut lengths = row_lengths(vertices, most);
        lengths[order[len / 2] as usize] = from_the_hub;
        let graph = Pattern::random(&lengths, vertices as u32);
        let given = format!("{vertices} vertices, of which {len} are in the frontier");
        step(answer, &given, &graph, &order[..len])?;
    }
    Ok(())
}

/// The frontier has been visited, and so has every seventh vertex.
fn step(answer: &Answer, given: &str, graph: &Pattern, frontier: &[u32]) -> Result<()> {
    let stream = &answer.stream;
    let vertices = graph.offsets.len() - 1;
    let mut before: Vec<u32> = (0..vertices).map(|vertex| u32::from(vertex % 7 == 6)).collect();
    for vertex in frontier {
        before[*vertex as usize] = 1;
    }
    let mut after = before.clone();
    let mut degrees = Vec::new();
    for vertex in frontier {
        let neighbours = graph.row(*vertex as usize);
        degrees.push(neighbours.len() as u32);
        for neighbour in neighbours {
            after[*neighbour as usize] = 1;
        }
    }
    let is_new: Vec<bool> = (0..vertices).map(|vertex| after[vertex] > before[vertex]).collect();
    let starts = offsets_of(&degrees);
    let edges = starts[frontier.len()] as usize;

    let offsets = stream.clone_htod(&graph.offsets)?;
    let columns = stream.clone_htod(&graph.columns)?;
    let frontier = stream.clone_htod(frontier)?;
    let starts = stream.clone_htod(&starts)?;
    let before = stream.clone_htod(&before)?;
    let next = stream.clone_htod(&vec![BLANK; edges])?;
    let case = Case { given: given.into(), ..Case::any_blocks(edges) };
    let visited = RefCell::new(stream.alloc::<u32>(vertices)?);
    let count = RefCell::new(stream.alloc::<u32>(1)?);
    // A benchmark runs this many times, so it starts by undoing the run before.
    let run = || {
        let mut visited = visited.borrow_mut();
        let mut count = count.borrow_mut();
        stream.memcpy_dtod(&before, &mut *visited)?;
        stream.memset_zeros(&mut *count)?;
        let mut arguments =
            Vec::from([&offsets, &columns, &frontier, &starts, &*visited].map(Arg::slice));
        arguments.extend([Arg::pointer(&next), Arg::slice(&*count)]);
        answer.launch(&case, &arguments)
    };
    let right = |(), _: &Seen| {
        expect_each_once(stream, &next, &count.borrow(), &is_new, "vertex")?;
        expect_values(&after, &stream.clone_dtoh(&*visited.borrow())?, 0.0).context("in `visited`,")
    };
    answer.trial.case(&case.to_string(), run, right, any)
}
