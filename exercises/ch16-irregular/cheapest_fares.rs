//! `fares` holds the cheapest known fare from home to each airport, or `NO_ROUTE`. Find the
//! cheapest if you may take one more flight. An airport keeps its fare, unless the fare to some
//! other airport plus the price of a flight from there is less. There is a thread for each airport.
//!
//! The flights are a sparse matrix in the CSR format, with a row for the airport at which they
//! *land*. Row `r` is the entries from `offsets[r]` up to `offsets[r + 1]`. For each, `columns` has
//! where the flight leaves from, and `values` its price. A row may be empty. Real fares are far
//! below `NO_ROUTE`.
//!
//! Take fares of `[0, 70, NO_ROUTE]`. Nothing lands at airport 0. A flight from 0 to 1 costs 50,
//! and one from 1 to 2 costs 20. The new fares are `[0, 50, 90]`.

use cuda_std::{kernel, thread};

/// The fare to an airport that cannot be reached.
const NO_ROUTE: u32 = u32::MAX;

/// Writes each airport's cheapest fare, given one more flight.
///
/// # Safety
/// Launch along x. `new_fares` must be another buffer, as long as `fares`.
#[kernel]
pub unsafe fn cheapest_fares(
    offsets: &[u32],
    columns: &[u32],
    values: &[u32],
    fares: &[u32],
    new_fares: *mut u32,
) {
    let airport = thread::index_1d() as usize;
    if airport >= fares.len() {
        return;
    }

    // TODO: try each flight that lands here.
    let cheapest = fares[airport];
    unsafe { *new_fares.add(airport) = cheapest };
}
