//! The cases of the stencil, and its bounds on the counters.

use anyhow::Result;
use gpu::{Arg, Buffer};
use judge::cost::STORES;
use judge::technique::{by_whole_warps, reads_at_most, through_shared_memory};
use judge::{Answer, Case, random_whole};

/// `as_output` passes the output in the way that the kernel takes it.
pub fn check(answer: &Answer, as_output: impl Fn(&Buffer<u32>) -> Arg) -> Result<()> {
    for len in answer.lengths() {
        let signal = random_whole(1, len, 1..1000);
        let padded = [&[0, 0], &signal[..], &[0, 0]].concat();
        let expected: Vec<u32> = padded.windows(5).map(|five| five.iter().sum()).collect();
        let input = answer.stream.clone_htod(&signal)?;
        let output = answer.stream.alloc(len)?;
        let arguments = [Arg::slice(&input), as_output(&output)];
        answer.run(&Case::list(len, 256), &arguments, &output, &expected, |seen| {
            let advice = "fill the tile and its halo, and then add up from the tile alone";
            reads_at_most(seen, len + 4 * len.div_ceil(256), advice)?;
            through_shared_memory(seen, len)?;
            by_whole_warps(seen, &STORES, len)
        })?;
    }
    Ok(())
}
