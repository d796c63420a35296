//! A *key*: a number and its index, packed so that comparing two keys compares the numbers first.

#![allow(dead_code)]

/// The fused search sees the points in groups of so many: the width of a warp's tile of the product.
pub const GROUP: usize = 64;

/// A key that is greater than every real one.
pub const NOTHING: u64 = u64::MAX;

// ANCHOR: ranked
/// The top bit of an `f32`, which is set if the number is negative.
const SIGN: u32 = 1 << 31;

/// The key whose high 32 bits are `number`, and whose low 32 bits are `index`.
#[inline(always)]
pub fn ranked(number: f32, index: u32) -> u64 {
    let bits = number.to_bits();
    // As integers, the bits of positive floats are in order, and those of negative ones in reverse.
    // So lift the positive ones above the negative ones, and turn the negative ones round.
    let in_order = if bits & SIGN == 0 { bits | SIGN } else { !bits };
    let high_half = u64::from(in_order) << 32;
    high_half | u64::from(index)
}

/// The index that a key holds. The cast drops the high half.
#[inline(always)]
pub fn index_of(key: u64) -> u32 {
    key as u32
}
// ANCHOR_END: ranked

/// Undoes [`ranked`], for a number that is not negative.
pub fn unranked(key: u64) -> (f32, u32) {
    let in_order = (key >> 32) as u32;
    let number = f32::from_bits(in_order & !SIGN);
    (number, index_of(key))
}
