//! What rust-cuda's `cuda_std::warp` has gained since 0.2.2, under the same names and signatures.
//!
//! `kernel-builder` adds this file to its copy of `cuda_std`. The rule for every `mask` is the same:
//! each lane that it names, and no other, must make the call, with that mask.

use crate::{bf16, f16};
use kernel_support::__vouched_ptx as ptx;
use kernel_support::warp::{SIZE, ballot, shuffle};

kernel_support::__builtins! {
    fn architecture() -> u32;
}

/// One bit for each lane that is running this instruction together with this one.
#[inline(always)]
pub fn activemask() -> u32 {
    let mask;
    ptx!("activemask.b32 {};", out(reg32) mask);
    mask
}

/// One bit for each lane in `mask` whose `predicate` is true.
///
/// # Safety
/// Every lane in `mask`, and no other, must make this call with the same mask.
#[inline(always)]
pub unsafe fn warp_vote_ballot(mask: u32, predicate: bool) -> u32 {
    unsafe { ballot(mask, predicate) }
}

/// Whether `predicate` is true in any lane of `mask`.
///
/// # Safety
/// As for [`warp_vote_ballot`].
#[inline(always)]
pub unsafe fn warp_vote_any(mask: u32, predicate: bool) -> bool {
    unsafe { ballot(mask, predicate) != 0 }
}

/// Whether `predicate` is true in every lane of `mask`.
///
/// # Safety
/// As for [`warp_vote_ballot`].
#[inline(always)]
pub unsafe fn warp_vote_all(mask: u32, predicate: bool) -> bool {
    unsafe { ballot(mask, !predicate) == 0 }
}

/// A number that lanes can compare, bit for bit.
pub trait WarpMatchValue: Sized {
    /// As [`warp_match_any`].
    ///
    /// # Safety
    /// As for [`warp_vote_ballot`].
    unsafe fn match_any(mask: u32, value: Self) -> u32;

    /// As [`warp_match_all`].
    ///
    /// # Safety
    /// As for [`warp_vote_ballot`].
    #[inline(always)]
    unsafe fn match_all(mask: u32, value: Self) -> Option<u32> {
        let (alike, present) = unsafe { (Self::match_any(mask, value), ballot(mask, true)) };
        (alike == present).then_some(present)
    }
}

macro_rules! matching {
    ($class:ident $bits:literal: $($ty:ty),*) => {$(
        impl WarpMatchValue for $ty {
            #[inline(always)]
            unsafe fn match_any(mask: u32, value: Self) -> u32 {
                let alike;
                ptx!(
                    concat!("match.any.sync.b", $bits, " {}, {}, {};"),
                    out(reg32) alike, in($class) value, in(reg32) mask,
                );
                alike
            }
        }
    )*};
}
matching!(reg32 "32": u32, i32, f32);
matching!(reg64 "64": u64, i64, f64);

/// One bit for each lane in `mask` that has the same `value` as this one.
///
/// # Safety
/// As for [`warp_vote_ballot`].
#[inline(always)]
pub unsafe fn warp_match_any<T: WarpMatchValue>(mask: u32, value: T) -> u32 {
    unsafe { T::match_any(mask, value) }
}

/// The mask, if all its lanes have the same `value`.
///
/// # Safety
/// As for [`warp_vote_ballot`].
#[inline(always)]
pub unsafe fn warp_match_all<T: WarpMatchValue>(mask: u32, value: T) -> Option<u32> {
    unsafe { T::match_all(mask, value) }
}

/// How [`warp_reduce`] combines two numbers. A sum wraps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum WarpReductionOp {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// A number that a warp can reduce.
pub trait WarpReduceValue: Sized {
    /// As [`warp_reduce`].
    ///
    /// # Safety
    /// As for [`warp_vote_ballot`].
    unsafe fn reduce(mask: u32, value: Self, op: WarpReductionOp) -> Self;
}

macro_rules! redux {
    ($operation:expr, $mask:ident, $value:ident) => {{
        let result;
        ptx!(
            concat!("redux.sync.", $operation, " {}, {}, {};"),
            out(reg32) result, in(reg32) $value, in(reg32) $mask,
        );
        result
    }};
}

macro_rules! reducing {
    ($ty:ty, $ptx_type:literal) => {
        impl WarpReduceValue for $ty {
            #[inline(always)]
            unsafe fn reduce(mask: u32, value: Self, op: WarpReductionOp) -> Self {
                if architecture() >= 80 {
                    return match op {
                        WarpReductionOp::Add => redux!(concat!("add.", $ptx_type), mask, value),
                        WarpReductionOp::Min => redux!(concat!("min.", $ptx_type), mask, value),
                        WarpReductionOp::Max => redux!(concat!("max.", $ptx_type), mask, value),
                        WarpReductionOp::And => redux!("and.b32", mask, value),
                        WarpReductionOp::Or => redux!("or.b32", mask, value),
                        WarpReductionOp::Xor => redux!("xor.b32", mask, value),
                    };
                }
                // An older card lacks the instruction, so every lane reads each lane in turn.
                let mut unread = unsafe { ballot(mask, true) };
                let mut result = unsafe { shuffle(mask, value, unread.trailing_zeros()) };
                while unread.count_ones() > 1 {
                    unread &= unread - 1;
                    let next = unsafe { shuffle(mask, value, unread.trailing_zeros()) };
                    result = match op {
                        WarpReductionOp::Add => result.wrapping_add(next),
                        WarpReductionOp::Min => result.min(next),
                        WarpReductionOp::Max => result.max(next),
                        WarpReductionOp::And => result & next,
                        WarpReductionOp::Or => result | next,
                        WarpReductionOp::Xor => result ^ next,
                    };
                }
                result
            }
        }
    };
}
reducing!(u32, "u32");
reducing!(i32, "s32");

/// Combines the values of the lanes in `mask`, and gives each of them the result. In a module for
/// `sm_80` or later it is one instruction, and before that a shuffle for each lane.
///
/// # Safety
/// As for [`warp_vote_ballot`].
#[inline(always)]
pub unsafe fn warp_reduce<T: WarpReduceValue>(mask: u32, value: T, op: WarpReductionOp) -> T {
    unsafe { T::reduce(mask, value, op) }
}

#[doc(hidden)]
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum WarpShuffleMode {
    Idx,
    Up,
    Down,
    Xor,
}

/// A number that can pass between lanes, 32 bits at a time.
pub trait WarpShuffleValue: Sized {
    /// What the four shuffles call. `b` is their lane, distance or bits.
    ///
    /// # Safety
    /// As for [`warp_vote_ballot`].
    unsafe fn shuffle(
        mode: WarpShuffleMode,
        mask: u32,
        value: Self,
        b: u32,
        width: u32,
    ) -> (Self, bool);
}

impl WarpShuffleValue for u32 {
    #[inline(always)]
    unsafe fn shuffle(
        mode: WarpShuffleMode,
        mask: u32,
        value: Self,
        b: u32,
        width: u32,
    ) -> (Self, bool) {
        assert!(width.is_power_of_two() && width <= SIZE, "the width must be 1, 2, 4, 8, 16 or 32");
        // PTX takes the bits that say which group a lane is in, and below them the lane to stop at.
        let group_bits = (SIZE - width) << 8;
        macro_rules! shfl {
            ($mode:literal, $limit:expr) => {{
                let (result, is_in_range): (u32, u32);
                ptx!(
                    concat!(
                        "{{ .reg .pred p; shfl.sync.", $mode, ".b32 {}|p, {}, {}, {}, {}; ",
                        "selp.u32 {}, 1, 0, p; }}"
                    ),
                    out(reg32) result, in(reg32) value, in(reg32) b,
                    in(reg32) group_bits | $limit, in(reg32) mask, out(reg32) is_in_range,
                );
                (result, is_in_range == 1)
            }};
        }
        match mode {
            WarpShuffleMode::Idx => shfl!("idx", SIZE - 1),
            WarpShuffleMode::Up => shfl!("up", 0),
            WarpShuffleMode::Down => shfl!("down", SIZE - 1),
            WarpShuffleMode::Xor => shfl!("bfly", SIZE - 1),
        }
    }
}

/// Each type travels as another, which `$to` makes and `$from` undoes.
macro_rules! shuffling {
    ($($ty:ty: $to:expr, $from:expr;)*) => {$(
        impl WarpShuffleValue for $ty {
            #[inline(always)]
            unsafe fn shuffle(
                mode: WarpShuffleMode,
                mask: u32,
                value: Self,
                b: u32,
                width: u32,
            ) -> (Self, bool) {
                let (sent, is_in_range) =
                    unsafe { WarpShuffleValue::shuffle(mode, mask, $to(value), b, width) };
                ($from(sent), is_in_range)
            }
        }
    )*};
}

shuffling! {
    u8: u32::from, |word| word as u8;
    u16: u32::from, |word| word as u16;
    u64: |x| Halves(x as u32, (x >> 32) as u32), |Halves(low, high)| u64::from(high) << 32 | u64::from(low);
    u128: |x| Halves(x as u64, (x >> 64) as u64), |Halves(low, high)| u128::from(high) << 64 | u128::from(low);
    i8: i8::cast_unsigned, u8::cast_signed;
    i16: i16::cast_unsigned, u16::cast_signed;
    i32: i32::cast_unsigned, u32::cast_signed;
    i64: i64::cast_unsigned, u64::cast_signed;
    i128: i128::cast_unsigned, u128::cast_signed;
    f16: f16::to_bits, f16::from_bits;
    bf16: bf16::to_bits, bf16::from_bits;
    f32: f32::to_bits, f32::from_bits;
    f64: f64::to_bits, f64::from_bits;
}

struct Halves<T>(T, T);

impl<T: WarpShuffleValue> WarpShuffleValue for Halves<T> {
    #[inline(always)]
    unsafe fn shuffle(
        mode: WarpShuffleMode,
        mask: u32,
        Self(low, high): Self,
        b: u32,
        width: u32,
    ) -> (Self, bool) {
        let (low, is_in_range) = unsafe { T::shuffle(mode, mask, low, b, width) };
        let (high, _) = unsafe { T::shuffle(mode, mask, high, b, width) };
        (Self(low, high), is_in_range)
    }
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* $name:ident($operand:ident) = $mode:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// The warp is split into groups of `width` lanes. Where there is no such lane in the group,
        /// this gives the lane's own value, and `false`.
        ///
        /// # Safety
        /// As for [`warp_vote_ballot`].
        #[inline(always)]
        pub unsafe fn $name<T: WarpShuffleValue>(
            mask: u32,
            value: T,
            $operand: u32,
            width: u32,
        ) -> (T, bool) {
            unsafe { T::shuffle(WarpShuffleMode::$mode, mask, value, $operand, width) }
        }
    )*};
}

shuffles! {
    /// The `value` of the group's lane `idx`.
    warp_shuffle_idx(idx) = Idx;
    /// The `value` of the lane `delta` below this one.
    warp_shuffle_up(delta) = Up;
    /// The `value` of the lane `delta` above this one.
    warp_shuffle_down(delta) = Down;
    /// The `value` of the lane whose number is this lane's with the bits of `lane_mask` flipped.
    warp_shuffle_xor(lane_mask) = Xor;
}
