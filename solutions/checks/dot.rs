use anyhow::Result;
use gpu::Arg;
use judge::technique::global_atomics_at_most;
use judge::{Answer, Case, SIZES, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    let stream = &answer.stream;
    for len in SIZES {
        // Small whole numbers add up exactly, in any order.
        let [a, b] = [1, 2].map(|seed| {
            random_whole(seed, len, 1..30).iter().map(|x| *x as f32).collect::<Vec<_>>()
        });
        let expected = a.iter().zip(&b).fold(0.0, |sum, (a, b)| sum + a * b);
        let (a, b, total) =
            (stream.clone_htod(&a)?, stream.clone_htod(&b)?, stream.alloc_zeros(1)?);
        let (case, arguments) = (Case::list(len, 256), [&a, &b, &total].map(Arg::slice));
        answer.run(&case, &arguments, &total, &[expected], |counters| {
            global_atomics_at_most(counters, case.config.grid_dim.count())
        })?;
    }
    Ok(())
}
