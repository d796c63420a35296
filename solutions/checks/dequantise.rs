use anyhow::Result;
use gpu::{Arg, bf16};
use judge::cost::STORES;
use judge::technique::at_most_or;
use judge::{Answer, Case, LONG, random, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    for runs in answer.trial.sizes([1, 2, 18, 31, 64, 257, 1009, 0], LONG / 16) {
        let len = 4 * runs;
        let mut words = random_whole(1, len, 0..u32::MAX);
        for (word, chosen) in words.iter_mut().zip([0x8888_f098, 0, u32::MAX]) {
            *word = chosen;
        }
        let sizes = [1.0, 1e-2, 1e-6, 300.0, 0.0].into_iter().cycle();
        let scales = random(2, runs, -1.0..1.0).into_iter().zip(sizes);
        let scales: Vec<bf16> = scales.map(|(scale, size)| bf16::from_f32(scale * size)).collect();
        let weight = |i: usize| {
            let nibble = (words[i / 8] >> (4 * (i % 8))) & 0xf;
            bf16::from_f32((nibble as f32 - 8.0) * scales[i / 32].to_f32())
        };
        let expected: Vec<bf16> = (0..8 * len).map(weight).collect();

        let words = answer.stream.clone_htod(&words)?;
        let scales = answer.stream.clone_htod(&scales)?;
        let output = answer.stream.alloc(8 * len)?;
        let given = format!("{len} words and {runs} scale(s)");
        let case = Case { given, columns: Some(8), ..Case::list(len, 256) };
        let arguments = [Arg::slice(&words), Arg::slice(&scales), Arg::pointer(&output)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            let advice = "cast `output` to a pointer to `Piece`s, and store a whole one";
            at_most_or(seen, &STORES, len.div_ceil(32), advice)
        })?;
    }
    Ok(())
}
