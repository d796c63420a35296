use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::cost::ATOMICS;
use judge::technique::at_most_or;
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    let twelve_bits = |n: u32| {
        let bits = n.wrapping_add(1).wrapping_mul(0x9e37_79b9);
        let bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
        (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35) >> 20
    };
    let small = [(1009, 3), (1, 3), (33, 3), (20_011, 3), (0u32, 3), (40_009, 47)];
    for (darts, blocks) in answer.trial.sizes(small, (1 << 28, 4096)) {
        let is_hit = |n: &u32| twelve_bits(2 * n).pow(2) + twelve_bits(2 * n + 1).pow(2) < 1 << 24;
        let (hits, expected) =
            (answer.stream.alloc_zeros(1)?, (0..darts).filter(is_hit).count() as u32);
        let case = Case::new(format!("{darts} dart(s)"), LaunchConfig::new(blocks, 96));
        answer.run(&case, &[Arg::value(darts), Arg::slice(&hits)], &hits, &[expected], |seen| {
            at_most_or(
                seen,
                &ATOMICS,
                case.config.threads() as usize,
                "count in a variable, and hand it in after the loop",
            )
        })?;
    }
    Ok(())
}
