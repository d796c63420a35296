//! Weights of 16, 8 and 4 bits, and how each becomes an `f32`.

#![allow(dead_code)]

use cuda_std::bf16;

// ANCHOR: format
/// A way to pack weights into words. The first is in a word's lowest bits.
pub trait Format {
    /// The bits of one weight.
    const BITS: usize;
    /// Whether each weight must still be multiplied by its scale.
    const HAS_SCALES: bool = Self::BITS < 16;
    /// The weights in a load of 16 bytes.
    const IN_A_LOAD: usize = 128 / Self::BITS;

    /// Weight `i` of some words, before any scale.
    #[inline(always)]
    fn weight(words: &[u32], i: usize) -> f32 {
        let word = words[i * Self::BITS / 32];
        let first = (i * Self::BITS % 32) as u32;
        match (Self::BITS, first) {
            // A `bf16` is the top half of an `f32`.
            (16, 0) => f32::from_bits(word << 16),
            (16, _) => f32::from_bits(word & 0xffff_0000),
            _ => field(word, first, Self::BITS as u32),
        }
    }
}
// ANCHOR_END: format

/// A `bf16` is the top half of an `f32`.
#[inline(always)]
pub fn widen(number: bf16) -> f32 {
    f32::from_bits(u32::from(number.to_bits()) << 16)
}

// ANCHOR: field
/// The whole number in `bits` bits of `word`, from bit `first` up, less half its range.
///
/// A conversion to `f32` is slow. So make the bits the mantissa of a float whose exponent gives
/// bit `first` a worth of 1, and take away that float's leading 1.
#[inline(always)]
fn field(word: u32, first: u32, bits: u32) -> f32 {
    const MANTISSA_BITS: u32 = 23;
    // The top half of the word lies partly beyond the mantissa.
    let (word, first) = if first < 16 { (word, first) } else { (word >> 16, first - 16) };
    let leading_one = (1u32 << (MANTISSA_BITS - first)) as f32;
    let mask = ((1 << bits) - 1) << first;
    let middle = (1 << (bits - 1)) as f32;
    f32::from_bits(and_or(word, mask, leading_one.to_bits())) - (leading_one + middle)
}

/// `a & b | c`, in one instruction. Written so, with two constants, it is compiled to two.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
fn and_or(a: u32, b: u32, c: u32) -> u32 {
    let result;
    // The last operand is the function's truth table.
    unsafe {
        kernel_support::ptx!(
            "lop3.b32 {}, {}, {}, {}, 0xea;",
            out(reg32) result, in(reg32) a, in(reg32) b, in(reg32) c, options(pure, nomem, nostack),
        )
    };
    result
}
// ANCHOR_END: field

/// `bf16`s.
pub struct Sixteen;

impl Format for Sixteen {
    const BITS: usize = 16;
}

/// Bytes, in which 128 stands for 0.
pub struct Eight;

impl Format for Eight {
    const BITS: usize = 8;
}

/// Half bytes, in which 8 stands for 0.
pub struct Four;

impl Format for Four {
    const BITS: usize = 4;
}
