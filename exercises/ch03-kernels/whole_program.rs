//! A shop suspects its till. Order `i` was for `counts[i]` items at `prices[i]` pence each, and the
//! till charged `billed[i]`. The right total is the price times the count; but from 10 items up, a
//! tenth of that total, rounded down, comes off. Write the whole program that audits the till:
//!
//! 1. Open the device that `choice` names, and no other. If it is not there, return the error.
//! 2. Copy the orders to it, and make room for the totals.
//! 3. Launch a kernel of your own, with a thread for each order, to work out the right totals.
//! 4. Copy them back.
//! 5. Compare them with `billed`, on the host. Return the totals, and in rising order each `i` at
//!    which the two differ.
//!
//! The three lists are equally long, and may be empty. Every total fits in a `u32`.
//!
//! With the prices `[250, 15, 99]`, the counts `[2, 11, 1]` and the bills `[500, 165, 99]`, the
//! totals are `[500, 149, 99]`, and the wrong orders are `[1]`.

use gpu::{Choice, Result};

#[project::kernels]
mod device {
    // TODO: your kernel.
}

/// Gives each order's right total, and the numbers of the orders that were billed wrongly.
pub fn whole_program(
    choice: Choice,
    prices: &[u32],
    counts: &[u32],
    billed: &[u32],
) -> Result<(Vec<u32>, Vec<usize>)> {
    todo!()
}
