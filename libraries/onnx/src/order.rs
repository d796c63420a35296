//! An order for a graph's nodes in which each comes after those that it needs.

use crate::node::describe;
use crate::proto::{Graph, Node};
use anyhow::{Result, bail, ensure};
use std::collections::{HashMap, HashSet};

const MOST_NODES: usize = 100_000;

pub fn sorted(graph: &Graph) -> Result<Vec<&Node>> {
    let nodes = &graph.node;
    ensure!(
        nodes.len() <= MOST_NODES,
        "it has {} nodes, and the limit is {MOST_NODES}",
        nodes.len()
    );
    let given: HashSet<&String> = graph
        .input
        .iter()
        .map(|input| &input.name)
        .chain(graph.initializer.iter().map(|stored| &stored.name))
        .collect();
    let mut makers = HashMap::new();
    for (at, node) in nodes.iter().enumerate() {
        for name in node.output.iter().filter(|name| !name.is_empty()) {
            ensure!(
                makers.insert(name, at).is_none() && !given.contains(name),
                "`{name}` is made twice"
            );
        }
    }
    ensure!(!graph.output.is_empty(), "it has no outputs");
    for name in graph.output.iter().map(|output| &output.name) {
        ensure!(
            makers.contains_key(name) || given.contains(name),
            "nothing makes the output `{name}`"
        );
    }
    // For each node: how many of its inputs are yet to be made, and which nodes read its result.
    let mut waiting_for = vec![0; nodes.len()];
    let mut users = vec![Vec::new(); nodes.len()];
    for (at, node) in nodes.iter().enumerate() {
        for name in node.input.iter().filter(|name| !name.is_empty() && !given.contains(name)) {
            let Some(maker) = makers.get(name) else {
                bail!("{} needs `{name}`, and nothing makes that", describe(node))
            };
            waiting_for[at] += 1;
            users[*maker].push(at);
        }
    }
    // ANCHOR: order
    // `pop` takes from the end, so go backwards to put the file's first node there.
    let mut ready = Vec::new();
    for at in (0..nodes.len()).rev() {
        if waiting_for[at] == 0 {
            ready.push(at);
        }
    }
    let mut order = Vec::new();
    while let Some(at) = ready.pop() {
        order.push(&nodes[at]);
        for &user in &users[at] {
            waiting_for[user] -= 1;
            if waiting_for[user] == 0 {
                ready.push(user);
            }
        }
    }
    // ANCHOR_END: order
    // Going back from a node that is stuck, through others that are, must end up on a cycle.
    let stuck_maker = |at: &usize| {
        nodes[*at]
            .input
            .iter()
            .filter_map(|name| makers.get(name).copied())
            .find(|maker| waiting_for[*maker] > 0)
    };
    let (first_stuck, mut seen) = (waiting_for.iter().position(|count| *count > 0), HashSet::new());
    match std::iter::successors(first_stuck, stuck_maker).find(|at| !seen.insert(*at)) {
        Some(at) => bail!("the graph has a cycle: {} needs its own result", describe(&nodes[at])),
        None => Ok(order),
    }
}
