use anyhow::Result;
use gpu::{Arg, LaunchConfig};
use judge::technique::global_atomics_at_most;
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    let twelve_bits = |n: u32| {
        let bits = n.wrapping_add(1).wrapping_mul(0x9e37_79b9);
        let bits = (bits ^ bits >> 16).wrapping_mul(0x85eb_ca6b);
        (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35) >> 20
    };
    for darts in [1009, 1, 33, 20_011, 0u32] {
        let is_hit = |n: &u32| twelve_bits(2 * n).pow(2) + twelve_bits(2 * n + 1).pow(2) < 1 << 24;
        let (hits, expected) =
            (answer.stream.alloc_zeros(1)?, (0..darts).filter(is_hit).count() as u32);
        let case = Case::new(format!("{darts} dart(s)"), LaunchConfig::new(3, 96));
        answer.run(
            &case,
            &[Arg::value(darts), Arg::slice(&hits)],
            &hits,
            &[expected],
            |counters| global_atomics_at_most(counters, case.config.threads()),
        )?;
    }
    Ok(())
}
