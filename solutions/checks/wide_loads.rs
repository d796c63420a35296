#[path = "common/matrices.rs"]
mod matrices;

use anyhow::{Result, ensure};
use judge::Answer;
use matrices::multiply;
use ops::Shape;

pub fn check(answer: &Answer) -> Result<()> {
    let sides = [(1, 4, 4), (3, 12, 8), (33, 20, 68), (32, 16, 128), (2, 0, 4)];
    multiply(answer, &sides, (1, 4), |counters, Shape { m, k, n, .. }| {
        // A warp is two rows of 16 threads.
        let (loads, enough) =
            (counters.global_load_requests, m.div_ceil(2) * n.div_ceil(64) * 5 * k / 4);
        ensure!(loads <= enough as u64, "the warps make {loads} loads, and {enough} are enough");
        Ok(())
    })
}
