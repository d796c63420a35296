//! Which functions and globals a kernel can reach.

use super::{first_symbol, symbol_at};
use std::collections::{HashMap, HashSet};

/// Each line of a function or a global, after that one's symbol.
pub(super) fn owned_lines(ir: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut owner = "";
    ir.lines().filter_map(move |line| {
        if line.starts_with("define ") || line.starts_with('@') {
            owner = first_symbol(line).unwrap_or_default();
        } else if !line.starts_with(' ') {
            return None;
        }
        Some((owner, line))
    })
}

/// The symbols that each function and global names.
pub(super) fn uses(ir: &str) -> HashMap<&str, Vec<&str>> {
    let mut uses: HashMap<&str, Vec<&str>> = HashMap::new();
    for (owner, line) in owned_lines(ir) {
        let symbols = line.match_indices('@').map(|(at, _)| symbol_at(&line[at..]));
        uses.entry(owner).or_default().extend(symbols);
    }
    uses
}

/// The `pending` symbols, and all that they lead to.
pub(super) fn reached<'i>(
    uses: &HashMap<&'i str, Vec<&'i str>>,
    mut pending: Vec<&'i str>,
) -> HashSet<&'i str> {
    let mut reached = HashSet::new();
    while let Some(symbol) = pending.pop() {
        if reached.insert(symbol) {
            pending.extend(uses.get(symbol).into_iter().flatten());
        }
    }
    reached
}
