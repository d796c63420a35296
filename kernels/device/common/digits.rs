//! A radix sort's keys as digits, and how a warp ranks them.

#![allow(dead_code)]

use super::shapes::DIGITS;
use super::together::warp_and_lane;
use cuda_std::warp::sync_warp;
use kernel_support::warp::{ALL_LANES, ballot};

// ANCHOR: ordered
/// A float's top bit, which is set if it is negative.
const SIGN: u32 = 1 << 31;

/// Bits that sort as whole numbers in the order that `key` sorts as a float. A positive key gets
/// its top bit set; a negative one has every bit flipped, since a larger size puts it earlier.
#[inline(always)]
pub fn ordered(key: f32) -> u32 {
    let bits = key.to_bits();
    // Shifting an `i32` copies its top bit: this is all ones if `key` is negative, or else 0.
    let ones_if_negative = (bits as i32 >> 31) as u32;
    bits ^ (ones_if_negative | SIGN)
}
// ANCHOR_END: ordered

// ANCHOR: key_of
/// Undoes [`ordered`].
#[inline(always)]
pub fn key_of(bits: u32) -> f32 {
    let ones_if_negative = (!bits as i32 >> 31) as u32;
    f32::from_bits(bits ^ (ones_if_negative | SIGN))
}
// ANCHOR_END: key_of

// ANCHOR: digit
/// The bits in one digit, which has `DIGITS` possible values.
const DIGIT_BITS: u32 = 8;

/// The digit by which `pass` sorts: the lowest in pass 0.
#[inline(always)]
pub fn digit_of(bits: u32, pass: u32) -> usize {
    (bits >> (DIGIT_BITS * pass)) as usize % DIGITS
}
// ANCHOR_END: digit

// ANCHOR: peers
/// A bit for each lane whose `digit` is the same as this lane's, including this lane.
///
/// # Safety
/// All 32 lanes must call it.
#[inline(always)]
unsafe fn find_peers(digit: u32) -> u32 {
    let mut peers = ALL_LANES;
    for bit in 0..DIGIT_BITS {
        let is_set = digit & (1 << bit) != 0;
        let votes = unsafe { ballot(ALL_LANES, is_set) };
        // Keep the lanes that voted as this one did.
        let agreeing = if is_set { votes } else { !votes };
        peers &= agreeing;
    }
    peers
}
// ANCHOR_END: peers

// ANCHOR: rank
/// How many of the warp's earlier keys have this digit. It also counts this round's keys in `seen`.
///
/// # Safety
/// All 32 lanes must call it, each with a `digit` below `DIGITS`. `seen` must be the warp's own
/// `DIGITS` counters, in shared memory, which start at zero.
#[inline(always)]
pub unsafe fn rank(digit: usize, seen: *mut u16) -> u32 {
    let peers = unsafe { find_peers(digit as u32) };
    let in_earlier_rounds = u32::from(unsafe { *seen.add(digit) });
    let (_, lane) = warp_and_lane();
    let lanes_below = (1 << lane) - 1;
    let rank = in_earlier_rounds + (peers & lanes_below).count_ones();

    // Once every lane has read its counter, the first of each set of peers counts them all.
    unsafe {
        sync_warp(ALL_LANES);
        if rank == in_earlier_rounds {
            *seen.add(digit) = (in_earlier_rounds + peers.count_ones()) as u16;
        }
        sync_warp(ALL_LANES);
    }
    rank
}
// ANCHOR_END: rank
