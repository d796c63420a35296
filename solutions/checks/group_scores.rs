#[path = "common/attending.rs"]
mod attending;

use anyhow::Result;
use attending::{row, score};
use gpu::{Arg, LaunchConfig};
use judge::cost::LOAD_SECTORS;
use judge::technique::at_most_or;
use judge::{Answer, Case, random};

const SIZE: usize = 64;
const GROUP: usize = 4;
const SECTORS_A_ROW: usize = SIZE / 8;

pub fn check(answer: &Answer) -> Result<()> {
    let small = [(1, 2), (1, 1), (2, 31), (3, 33), (1, 64), (5, 257)];
    for (key_heads, positions) in answer.trial.sizes(small, (8, 32_768)) {
        let heads = key_heads * GROUP;
        let queries = random(1, heads * SIZE, -2.0..2.0);
        let keys = random(2, key_heads * positions * SIZE, -2.0..2.0);
        let mut expected = Vec::new();
        for (head, query) in queries.chunks(SIZE).enumerate() {
            let key = |position| row(&keys, head / GROUP * positions + position, SIZE);
            expected.extend((0..positions).map(|position| score(query, key(position)) as f32));
        }

        let queries = answer.stream.clone_htod(&queries)?;
        let keys = answer.stream.clone_htod(&keys)?;
        let scores = answer.stream.alloc(heads * positions)?;
        let tiles = positions.div_ceil(32);
        let given = format!("{heads} queries, and {key_heads} head(s) of {positions} key(s)");
        let config = LaunchConfig::new((tiles as u32, key_heads as u32), 32);
        let case = Case { margin: 1e-4, columns: Some(positions), ..Case::new(given, config) };
        let arguments =
            [Arg::slice(&queries), Arg::slice(&keys), Arg::value(positions), Arg::pointer(&scores)];
        answer.run(&case, &arguments, &scores, &expected, |seen| {
            let advice = "have the lanes read 32 neighbouring numbers at a time, and keep what is\n\
                          needed again in registers or in shared memory";
            let enough = key_heads * tiles * (32 + GROUP) * SECTORS_A_ROW;
            at_most_or(seen, &LOAD_SECTORS, enough, advice)
        })?;
    }
    Ok(())
}
