#[path = "common/attending.rs"]
mod attending;

use anyhow::Result;
use attending::{MARGIN, attend, keys, queries, row, values};
use gpu::Arg;
use judge::cost::INSTRUCTIONS;
use judge::technique::at_most_or;
use judge::{Answer, Case, random_whole};

const SIZE: usize = 32;
/// The instructions that the task allows.
const FOR_A_WARP: usize = 600;
const FOR_A_KEY: usize = 200;

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    // The documents' lengths, and the window.
    let small = [
        (vec![4, 2], 3),
        (vec![1], 1),
        (vec![31, 1, 1, 33], 1),
        (vec![5, 67, 2, 41], 37),
        (vec![3, 701, 5], 2),
        (random_whole(4, 601, 1..4), 4096),
        (vec![], 5),
    ];
    let large = (random_whole(4, 128, 1..500), 64);
    for (lengths, window) in answer.trial.sizes(small, large) {
        let mut offsets = vec![0];
        let mut visible = Vec::new();
        for length in &lengths {
            let start = visible.len();
            let ends = start + 1..=start + *length as usize;
            visible.extend(ends.map(|end| start.max(end.saturating_sub(window))..end));
            offsets.push(visible.len() as u32);
        }
        let tokens = visible.len();
        let [q, k, v] = [queries, keys, values].map(|make| make(tokens, SIZE));
        let output_of = |token: usize| attend(row(&q, token, SIZE), &k, &v, visible[token].clone());
        let expected: Vec<f32> = (0..tokens).flat_map(output_of).collect();

        let [q, k, v] = [stream.clone_htod(&q)?, stream.clone_htod(&k)?, stream.clone_htod(&v)?];
        let offsets = stream.clone_htod(&offsets)?;
        let output = stream.alloc(tokens * SIZE)?;
        let documents = lengths.len();
        let case = Case {
            given: format!(
                "{tokens} token(s) in {documents} document(s), and a window of {window}"
            ),
            margin: MARGIN,
            columns: Some(SIZE),
            ..Case::list(32 * tokens, 128)
        };
        let [q, k, v] = [&q, &k, &v].map(Arg::slice);
        let arguments = [q, k, v, Arg::slice(&offsets), Arg::value(window), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let warps = case.config.threads() as usize / 32;
            let pairs: usize = visible.iter().map(|keys| keys.len()).sum();
            let advice = "start the loop at the first key that the token sees, and find its document\n\
                          by a binary search";
            at_most_or(seen, &INSTRUCTIONS, FOR_A_WARP * warps + FOR_A_KEY * pairs, advice)
        })?;
    }
    Ok(())
}
