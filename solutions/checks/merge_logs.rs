use anyhow::Result;
use gpu::Arg;
use judge::technique::reads_at_most;
use judge::{Answer, Case, LONG, random_whole};

const SHARE: usize = 16;

pub fn check(answer: &Answer) -> Result<()> {
    // Each log's length, and the range of its times.
    let small = [
        [(3, 0..9), (2, 0..9)],
        [(1, 5..6), (1, 5..6)],
        [(31, 0..1000), (33, 0..1000)],
        [(40, 0..4), (57, 0..4)],
        [(257, 100..200), (100, 0..100)],
        [(100, 0..100), (257, 100..200)],
        [(2, 0..500), (1009, 0..500)],
        [(33, u32::MAX - 3..u32::MAX), (31, u32::MAX - 3..u32::MAX)],
        [(20_011, 0..9000), (13_003, 0..9000)],
        [(33, 0..9), (0, 0..9)],
        [(0, 0..9), (33, 0..9)],
        [(0, 0..9), (0, 0..9)],
    ];
    let large = [(LONG / 4, 0..1 << 22), (LONG / 8, 0..1 << 22)];
    for [(a_len, a_times), (b_len, b_times)] in answer.trial.sizes(small, large) {
        let a = log(1, a_len, a_times);
        let b = log(2, b_len, b_times);
        let times = [&a[..], &b[..]].concat();
        let mut expected: Vec<u32> = (0..times.len() as u32).collect();
        expected.sort_by_key(|event| times[*event as usize]);

        let a = answer.stream.clone_htod(&a)?;
        let b = answer.stream.clone_htod(&b)?;
        let order = answer.stream.alloc(times.len())?;
        let shares = times.len().div_ceil(SHARE);
        let given = format!("logs of {a_len} and {b_len} event(s)");
        let case = Case { given, ..Case::list(shares, 128) };
        let arguments = [Arg::slice(&a), Arg::slice(&b), Arg::pointer(&order)];
        answer.run(&case, &arguments, &order, &expected, |seen| {
            // There is room to search for both ends of a share, and to read four times a place.
            let search = 2 * (times.len() + 1).ilog2() as usize + 4;
            let advice =
                "search only for where the share starts, and then take one event after another";
            reads_at_most(seen, shares * (2 * search + 4 * SHARE), advice)
        })?;
    }
    Ok(())
}

/// The times are above the start of the range, and up to its end, which may be `u32::MAX`.
fn log(seed: usize, len: usize, range: std::ops::Range<u32>) -> Vec<u32> {
    let mut times: Vec<u32> = random_whole(seed, len, range).iter().map(|time| time + 1).collect();
    times.sort_unstable();
    times
}
