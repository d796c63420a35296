use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::by_whole_warps;
use judge::{Answer, Case, LONG, random_whole};

const CHUNK: usize = 4;

pub fn check(answer: &Answer) -> Result<()> {
    // The first four are what the wrapper's author tried.
    let small = [8, 2, 256, 4096, 5, 1, 31, 33, 1009, 1030, 16_411, 0];
    for len in answer.trial.sizes(small, LONG) {
        let numbers = random_whole(1, len, 1..1000);
        let mut expected = numbers.clone();
        for i in (0..len).filter(|i| !i.is_multiple_of(CHUNK)) {
            expected[i] += expected[i - 1];
        }
        let list = answer.stream.clone_htod(&numbers)?;
        let block = if len == 1009 { 96 } else { 256 };
        let config = Case::list(len.div_ceil(CHUNK), block).config;
        let case = Case::new(format!("{len} element(s)"), config);
        let arguments = [Arg::pointer(&list), Arg::value(len)];
        answer
            .run(&case, &arguments, &list, &expected, |seen| by_whole_warps(seen, &STORES, len))?;
    }
    Ok(())
}
