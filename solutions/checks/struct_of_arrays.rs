#[path = "common/sectors.rs"]
mod sectors;

use anyhow::Result;
use gpu::Arg;
use judge::cost::STORES;
use judge::technique::{by_whole_warps, coalesced};
use judge::{Answer, Case, random};
use sectors::sectors;

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        let [mass, x, y, z] = [1, 2, 3, 4].map(|seed| random(seed, len, 1.0..9.0));
        let energy = |i: usize| 0.5 * mass[i] * (x[i].powi(2) + y[i].powi(2) + z[i].powi(2));
        let expected: Vec<f32> = (0..len).map(energy).collect();
        let fields = answer.stream.clone_htod(&[mass, x, y, z].concat())?;
        let (output, case) =
            (answer.stream.alloc(len)?, Case { tolerance: 1e-5, ..Case::any_blocks(len) });
        let arguments = [Arg::slice(&fields), Arg::pointer(&output), Arg::value(len)];
        answer.run(&case, &arguments, &output, &expected, |seen| {
            coalesced(seen, sectors(len))?;
            by_whole_warps(seen, &STORES, len)
        })?;
    }
    Ok(())
}
