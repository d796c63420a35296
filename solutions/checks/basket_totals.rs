#[path = "common/sparse.rs"]
mod sparse;

use anyhow::Result;
use gpu::Arg;
use judge::cost::ATOMICS;
use judge::technique::at_most_or;
use judge::{Answer, Case, LONG, random_whole};
use sparse::{entries, offsets_of, row_lengths};

const SHARE: usize = 8;

pub fn check(answer: &Answer) -> Result<()> {
    let small = [
        vec![3, 0, 1],
        vec![1],
        vec![8, 8, 0, 0, 16, 1],
        row_lengths(31, 3),
        row_lengths(33, 40),
        [row_lengths(100, 9), vec![30_011], row_lengths(57, 9)].concat(),
        [vec![3], vec![0; 20_011], row_lengths(257, 20)].concat(),
        row_lengths(1009, 60),
        vec![0; 5],
        vec![],
    ];
    let large = [row_lengths(1 << 18, 60), vec![LONG as u32 / 2]].concat();
    for lengths in answer.trial.sizes(small, large) {
        let baskets = lengths.len();
        let offsets = offsets_of(&lengths);
        let items = offsets[baskets] as usize;
        let prices = random_whole(5, items, 1..100);
        let total = |basket: usize| prices[entries(&offsets, basket)].iter().sum();
        let expected: Vec<u32> = (0..baskets).map(total).collect();

        let offsets = answer.stream.clone_htod(&offsets)?;
        let prices = answer.stream.clone_htod(&prices)?;
        let totals = answer.stream.alloc_zeros(baskets)?;
        let empty = lengths.iter().filter(|length| **length == 0).count();
        let fullest = lengths.iter().max().unwrap_or(&0);
        let given = format!(
            "{items} item(s) in {baskets} basket(s), of which {empty} are empty and the fullest has {fullest}"
        );
        let shares = items.div_ceil(SHARE) + baskets.div_ceil(SHARE);
        let case = Case { given, ..Case::list(shares, 128) };
        let threads = case.config.threads() as usize;
        let arguments = [&offsets, &prices, &totals].map(Arg::slice);
        answer.run(&case, &arguments, &totals, &expected, |seen| {
            let advice = "add up in a variable, and hand that in when the basket or the share ends";
            at_most_or(seen, &ATOMICS, threads + baskets, advice)
        })?;
    }
    Ok(())
}
