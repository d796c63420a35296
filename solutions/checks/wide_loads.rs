#[path = "common/matrices.rs"]
mod matrices;

use anyhow::{Result, ensure};
use judge::Answer;
use judge::cost::LOADS;
use judge::technique::at_most_or;
use matrices::multiply;
use ops::Shape;

pub fn check(answer: &Answer) -> Result<()> {
    let sides = [(1, 4, 4), (3, 12, 8), (33, 20, 68), (32, 16, 128), (2, 0, 4), (96, 8, 256)];
    multiply(answer, &sides, (1, 4), |seen, Shape { m, k, n, .. }| {
        // A warp is two rows of 16 threads.
        let enough = m.div_ceil(2) * n.div_ceil(64) * 5 * k / 4;
        let advice = "read a `Quad`, which is one load, wherever four neighbours are wanted";
        at_most_or(seen, &LOADS, enough, advice)?;
        ensure!(
            answer.ptx.contains("ld.global.v") || answer.ptx.contains("ld.global.nc.v"),
            "it makes no wide load\nhelp: {advice}"
        );
        Ok(())
    })
}
