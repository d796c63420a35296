use anyhow::{Context, Result};
use gpu::Arg;
use judge::technique::any;
use judge::{Answer, Case, expect_values, random_whole};

pub fn check(answer: &Answer) -> Result<()> {
    // The map is small, so that many points are equally near two centres.
    let places = |seed, len| {
        random_whole(seed, 2 * len, 0..12)
            .chunks(2)
            .map(|xy| [xy[0] as i32 - 5, xy[1] as i32])
            .collect::<Vec<_>>()
    };
    for (n, k) in answer.lengths().into_iter().zip([3, 1, 7].into_iter().cycle()) {
        let (points, centres) = (places(1, n), places(2, k));
        let best = |[x, y]: &[i32; 2]| {
            (0..k).min_by_key(|c| (x - centres[*c][0]).pow(2) + (y - centres[*c][1]).pow(2))
        };
        let expected: Vec<u32> = points.iter().filter_map(best).map(|c| c as u32).collect();
        let sizes: Vec<u32> = (0..k as u32)
            .map(|c| expected.iter().filter(|own| **own == c).count() as u32)
            .collect();
        let stream = &answer.stream;
        let (points, centres) = (stream.clone_htod(&points)?, stream.clone_htod(&centres)?);
        let (nearest, counts) = (stream.alloc(n)?, stream.alloc_zeros(k)?);
        let case = Case { given: format!("{n} point(s) and {k} centre(s)"), ..Case::any_blocks(n) };
        let arguments = [
            Arg::slice(&points),
            Arg::slice(&centres),
            Arg::pointer(&nearest),
            Arg::slice(&counts),
        ];
        answer.run(&case, &arguments, &nearest, &expected, any)?;
        // Timed runs go on adding to the counts.
        if !answer.trial.is_timing() {
            expect_values(&sizes, &stream.clone_dtoh(&counts)?, 0.0)
                .with_context(|| format!("with {case}:\n`nearest` is right, but in `counts`"))?;
        }
    }
    Ok(())
}
