//! This is the sparse product with `min` in place of the sum, and `+` in place of the product. It
//! is called a *min-plus* product. Repeat it until nothing changes, and you have the Bellman–Ford
//! algorithm for shortest paths.
//!
//! The rows hold arrivals, so each thread gathers what it needs, and writes only its own fare. With
//! rows of departures it would have to lower other airports' fares, with atomics.
//!
//! An empty row needs no test, since its loop makes no turns. `NO_ROUTE` needs care: a plain `+`
//! would wrap round on a GPU, and make a bargain of an airport that you cannot reach.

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

    let start = offsets[airport] as usize;
    let end = offsets[airport + 1] as usize;
    let mut cheapest = fares[airport];
    for flight in start..end {
        let origin = columns[flight] as usize;
        if fares[origin] != NO_ROUTE {
            let fare = fares[origin] + values[flight];
            cheapest = cheapest.min(fare);
        }
    }
    unsafe { *new_fares.add(airport) = cheapest };
}
