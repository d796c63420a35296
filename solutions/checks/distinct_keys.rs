use anyhow::{Result, bail, ensure};
use gpu::{Buffer, Stream};
use judge::cost::{BYTES_COPIED, CHAIN};
use judge::technique::at_most;
use judge::{LONG, Seen, Trial, random_whole};
use std::cmp::Ordering;

/// In instructions. The rule for all labs allows less, but cannot say what the cause is.
const LONGEST_SEARCH: u64 = 5000;

pub fn check(trial: &Trial, answer: fn(&Stream, &Buffer<u32>) -> gpu::Result<u32>) -> Result<()> {
    let stream = &trial.default_stream();
    let drawn_from = |len: usize, values: usize| {
        let values = random_whole(1, values, 0..u32::MAX);
        random_whole(2, len, 0..values.len() as u32).iter().map(|at| values[*at as usize]).collect()
    };
    let small: [(&str, Vec<u32>); 9] = [
        ("the task's example", vec![7, 0, 7, 7, 12, 0]),
        ("one key", vec![5]),
        ("the keys 0, 1 and `u32::MAX`, each twice", [0, 1, u32::MAX].repeat(2)),
        ("no keys", Vec::new()),
        ("257 keys that are all alike", vec![41; 257]),
        ("the keys from 0 to 1023", (0..1024).collect()),
        ("1009 keys at random", drawn_from(1009, 900)),
        ("1500 multiples of 65,536", (0..1500).map(|n| n << 16).collect()),
        ("16411 keys, of which most are repeats", drawn_from(16_411, 2000)),
    ];
    let large = if trial.is_timing() { drawn_from(LONG, 2000) } else { Vec::new() };
    for (given, keys) in trial.sizes(small, ("2²⁴ keys, of which most are repeats", large)) {
        let mut distinct = keys.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let expected = distinct.len() as u64;
        let input = stream.clone_htod(&keys)?;
        let right = |found: u32, _: &Seen| {
            let help = match u64::from(found).cmp(&expected) {
                Ordering::Equal => return Ok(()),
                Ordering::Greater => {
                    "can two threads with one key both think that they were first?"
                }
                Ordering::Less => "can a key be taken for another, or for an empty slot?",
            };
            bail!("there are {expected} distinct keys, but the answer says {found}\nhelp: {help}")
        };
        let technique = |seen: &Seen| {
            at_most(seen, &BYTES_COPIED, 64)?;
            ensure!(
                seen.total(&CHAIN) <= LONGEST_SEARCH,
                "some searches are very long, which means that keys crowd into a few slots\n\
                 help: the slot must depend on every bit of the key, as the *top* bits of a product do"
            );
            let enough = 32 * keys.len() as u64 + 4096;
            ensure!(seen.held <= enough, "it held {} bytes, and may hold {enough}", seen.held);
            // One or two keys may be counted aside, to leave a value that means "empty".
            let atomics = seen.counters().atomics;
            ensure!(
                atomics + 2 >= expected,
                "it makes {atomics} atomics, too few for each distinct key to have claimed a slot\n\
                 help: the task is to use a hash table, in which `compare_exchange` claims a slot"
            );
            Ok(())
        };
        trial.case(given, || answer(stream, &input), right, technique)?;
    }
    Ok(())
}
