use anyhow::Result;
use gpu::Arg;
use judge::technique::coalesced;
use judge::{Answer, Case, random};

pub fn check(answer: &Answer) -> Result<()> {
    for (n, d) in answer.lengths().into_iter().zip([3, 1, 7].into_iter().cycle()) {
        let (query, points) = (random(1, d, -9.0..9.0), random(2, n * d, -9.0..9.0));
        let distance = |i: usize| (0..d).map(|j| (query[j] - points[j * n + i]).powi(2)).sum();
        let expected: Vec<f32> = (0..n).map(distance).collect();
        let stream = &answer.stream;
        let (query, points, output) =
            (stream.clone_htod(&query)?, stream.clone_htod(&points)?, stream.alloc(n)?);
        let case = Case {
            given: format!("{n} point(s) of {d} feature(s)"),
            tolerance: 1e-5,
            ..Case::any_blocks(n)
        };
        let arguments =
            [Arg::slice(&query), Arg::slice(&points), Arg::pointer(&output), Arg::value(n)];
        answer.run(&case, &arguments, &output, &expected, |seen| coalesced(seen, 5))?;
    }
    Ok(())
}
