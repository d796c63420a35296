//! Random numbers that any thread, or the CPU, can make without knowing the ones before.

/// How far SplitMix64's state moves from one number to the next.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// How many bits an `f32` holds exactly.
const EXACT_BITS: u32 = 24;

/// Number `index` of the sequence that `seed` names, in [0, 1). The mixing is SplitMix64's.
#[inline]
pub fn uniform(seed: u64, index: u64) -> f32 {
    let state = mix(seed).wrapping_add(index.wrapping_mul(STEP));
    let top_bits = (mix(state) >> (u64::BITS - EXACT_BITS)) as u32;
    top_bits as f32 / (1 << EXACT_BITS) as f32
}

/// Scrambles the bits, so that inputs which are close give outputs which are not.
#[inline]
fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
