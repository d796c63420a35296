//! A stand-in for real work, which takes as long as you ask and gives an exact answer.

// ANCHOR: stir
/// Scrambles `number`, `rounds` times over. Each round needs the one before, so none can be skipped.
#[inline(always)]
pub fn stir(number: u32, rounds: u32) -> u32 {
    let mut bits = number;
    for _ in 0..rounds {
        // Mix the high bits into the low ones, and then the low into the high.
        bits ^= bits >> 15;
        bits = bits.wrapping_mul(0x2c1b_3c6d);
    }
    bits
}
// ANCHOR_END: stir
