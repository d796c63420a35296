#[path = "common/sparse.rs"]
mod sparse;

use anyhow::Result;
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, LONG, random_whole};
use sparse::{Pattern, entries, row_lengths};

const NO_ROUTE: u32 = u32::MAX;

pub fn check(answer: &Answer) -> Result<()> {
    // The airports, the most flights that land at one, and how many land at the hub.
    let small =
        [(5, 3, 4), (1, 1, 0), (31, 5, 2), (33, 9, 33), (8209, 6, 6), (1009, 4, 997), (0, 1, 0)];
    for (airports, most, at_the_hub) in answer.trial.sizes(small, (LONG / 16, 16, 16)) {
        let mut lengths = row_lengths(airports, most);
        if let Some(hub) = lengths.get_mut(airports / 2) {
            *hub = at_the_hub;
        }
        let Pattern { offsets, columns } = Pattern::random(&lengths, airports as u32);
        let values = random_whole(5, columns.len(), 10..300);
        let or_no_route = |fare: u32| if fare.is_multiple_of(3) { NO_ROUTE } else { fare };
        let fares: Vec<u32> =
            random_whole(6, airports, 0..2000).into_iter().map(or_no_route).collect();
        let mut expected = fares.clone();
        for (airport, cheapest) in expected.iter_mut().enumerate() {
            for flight in entries(&offsets, airport) {
                let origin = columns[flight] as usize;
                *cheapest = fares[origin].saturating_add(values[flight]).min(*cheapest);
            }
        }

        let given = format!("{airports} airport(s) and {} flight(s)", columns.len());
        let offsets = answer.stream.clone_htod(&offsets)?;
        let columns = answer.stream.clone_htod(&columns)?;
        let values = answer.stream.clone_htod(&values)?;
        let fares = answer.stream.clone_htod(&fares)?;
        let new_fares = answer.stream.alloc(airports)?;
        let mut arguments = Vec::from([&offsets, &columns, &values, &fares].map(Arg::slice));
        arguments.push(Arg::pointer(&new_fares));
        let case = Case { given, ..Case::any_blocks(airports) };
        answer.run(&case, &arguments, &new_fares, &expected, any)?;
    }
    Ok(())
}
