#[path = "common/sparse.rs"]
mod sparse;

use anyhow::Result;
use gpu::Arg;
use judge::cost::LOADS;
use judge::technique::{at_most_or, coalesced};
use judge::{Answer, Case, random_whole};
use sparse::{Pattern, entries, row_lengths};

const NO_SONG: u32 = u32::MAX;
const SONGS: u32 = 20_000;

pub fn check(answer: &Answer) -> Result<()> {
    // The rows, the most entries in an ordinary one, those in the longest, and the most plays.
    let small = [
        (5, 4, 3, 9),
        (1, 1, 33, 1000),
        (31, 70, 32, 3),
        (33, 40, 31, 40),
        (257, 130, 130, 50),
        (9, 20, 10_007, 3000),
        (0, 1, 0, 1),
    ];
    for (rows, most, longest, plays) in answer.trial.sizes(small, (1 << 15, 400, 10_007, 1000)) {
        let mut lengths = row_lengths(rows, most);
        if let Some(keenest) = lengths.get_mut(rows / 2) {
            *keenest = longest;
        }
        let Pattern { offsets, columns } = Pattern::random(&lengths, SONGS);
        let values = random_whole(5, columns.len(), 1..plays + 1);
        let favourite = |row: usize| {
            // Of several that are largest, `max_by_key` gives the last that it meets.
            let best = entries(&offsets, row).rev().max_by_key(|entry| values[*entry]);
            best.map_or(NO_SONG, |entry| columns[entry])
        };
        let expected: Vec<u32> = (0..rows).map(favourite).collect();
        let turns: usize = lengths.iter().map(|length| length.div_ceil(32) as usize).sum();

        let offsets = answer.stream.clone_htod(&offsets)?;
        let columns = answer.stream.clone_htod(&columns)?;
        let values = answer.stream.clone_htod(&values)?;
        let songs = answer.stream.alloc(rows)?;
        let arguments =
            [Arg::slice(&offsets), Arg::slice(&columns), Arg::slice(&values), Arg::pointer(&songs)];
        let longest = lengths.iter().max().unwrap_or(&0);
        let given = format!("{rows} row(s), of which the longest has {longest} entries");
        let case = Case { given, ..Case::list(32 * rows, 128) };
        answer.run(&case, &arguments, &songs, &expected, |seen| {
            // There is room to go through each row twice, and to look up the winner afterwards.
            let advice = "on each turn, have the 32 lanes load the row's next 32 entries";
            at_most_or(seen, &LOADS, 4 * turns + 16 * rows + 16, advice)?;
            coalesced(seen, 5)
        })?;
    }
    Ok(())
}
