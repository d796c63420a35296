//! What a GPU can do with `f16` and `bf16` that the `half` crate has no method for: two numbers
//! in one instruction, and the fused multiply-add.
//!
//! `T` is `f16` or `bf16`, from `cuda_std` or from your own dependency on `half`. Each operation is
//! one instruction for `f16`. For `bf16` that takes `sm_80`; on older cards it goes through `f32`.

use crate::warp::Shuffle;
use core::mem::transmute_copy;
use core::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};

crate::__builtins! {
    fn architecture() -> u32;
    fn f16_fma(a: u16, b: u16, c: u16) -> u16;
    fn bf16_fma(a: u16, b: u16, c: u16) -> u16;
    fn bf16_from_f32(x: f32) -> u16;
    fn f16x2_add(a: u32, b: u32) -> u32;
    fn bf16x2_add(a: u32, b: u32) -> u32;
    fn f16x2_sub(a: u32, b: u32) -> u32;
    fn bf16x2_sub(a: u32, b: u32) -> u32;
    fn f16x2_mul(a: u32, b: u32) -> u32;
    fn bf16x2_mul(a: u32, b: u32) -> u32;
    fn f16x2_fma(a: u32, b: u32, c: u32) -> u32;
    fn bf16x2_fma(a: u32, b: u32, c: u32) -> u32;
    fn f16x2_from_f32(first: f32, second: f32) -> u32;
    fn bf16x2_from_f32(first: f32, second: f32) -> u32;
}

/// `f16` or `bf16`. Any other type is refused when the kernel is compiled.
pub trait Half: Copy + Into<f32> {
    #[doc(hidden)]
    const IS_BF16: bool;
}

/// A kernel may have either version of `half`, and this crate depends on neither.
impl<T: Copy + Into<f32>> Half for T {
    #[cfg(target_os = "cuda")]
    const IS_BF16: bool = match core::any::type_name::<T>().as_bytes() {
        b"half::binary16::f16" => false,
        b"half::bfloat::bf16" => true,
        _ => panic!("`kernel_support::half` works on `f16` and `bf16`, and on no other type"),
    };
    #[cfg(not(target_os = "cuda"))]
    const IS_BF16: bool = false;
}

/// `a * b + c`, rounded once.
#[inline(always)]
pub fn mul_add<T: Half>(a: T, b: T, c: T) -> T {
    // SAFETY: `IS_BF16` compiles only for the two types, each of which is any 16 bits.
    let bits = |x: T| unsafe { transmute_copy::<T, u16>(&x) };
    let (a, b, c) = (bits(a), bits(b), bits(c));
    let result = match T::IS_BF16 {
        true if architecture() < 80 => bf16_fma_in_f32(a, b, c),
        true => bf16_fma(a, b, c),
        false => f16_fma(a, b, c),
    };
    // SAFETY: as above.
    unsafe { transmute_copy(&result) }
}

/// Rounding to the nearest `f32` could land on a tie between two `bf16`s, and then go the wrong way.
/// So an inexact result is cut short and made odd, which no tie is.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
fn bf16_fma_in_f32(a: u16, b: u16, c: u16) -> u16 {
    let widen = |bits: u16| u32::from(bits) << 16;
    let (below, above, cut): (f32, f32, u32);
    ptx!(
        "fma.rm.f32 {below}, {a}, {b}, {c};",
        "fma.rp.f32 {above}, {a}, {b}, {c};",
        "fma.rz.f32 {cut}, {a}, {b}, {c};",
        below = out(reg32) below, above = out(reg32) above, cut = out(reg32) cut,
        a = in(reg32) widen(a), b = in(reg32) widen(b), c = in(reg32) widen(c),
        options(pure, nomem, nostack),
    );
    let is_inexact = below < above;
    bf16_from_f32(f32::from_bits(cut | u32::from(is_inexact)))
}

/// Two numbers in one 32-bit register, which CUDA C++ calls `half2`. To the host it is `[T; 2]`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[repr(C, align(4))]
pub struct Pair<T>(pub [T; 2]);

impl<T: Half> Pair<T> {
    /// The same number twice.
    #[inline(always)]
    pub fn splat(number: T) -> Self {
        Self([number; 2])
    }

    /// Rounds both numbers. From `sm_80` on it is one instruction.
    #[inline(always)]
    pub fn from_f32([first, second]: [f32; 2]) -> Self {
        Self::from_bits(match T::IS_BF16 {
            true => bf16x2_from_f32(first, second),
            false => f16x2_from_f32(first, second),
        })
    }

    /// Both numbers, exactly.
    #[inline(always)]
    pub fn to_f32(self) -> [f32; 2] {
        [self.0[0].into(), self.0[1].into()]
    }

    /// The first number is the low half, as [`tensor`](crate::tensor) has it.
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        let _ = T::IS_BF16;
        // SAFETY: `IS_BF16` compiles only for the two types, each of which is any 16 bits.
        unsafe { transmute_copy(&bits) }
    }

    /// The opposite of [`from_bits`](Self::from_bits).
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        let _ = T::IS_BF16;
        // SAFETY: as for `from_bits`.
        unsafe { transmute_copy(&self) }
    }

    /// `self * b + c` for both numbers, each rounded once.
    #[inline(always)]
    pub fn mul_add(self, b: Self, c: Self) -> Self {
        if T::IS_BF16 && architecture() < 80 {
            return Self([0, 1].map(|i| mul_add(self.0[i], b.0[i], c.0[i])));
        }
        let (a, b, c) = (self.to_bits(), b.to_bits(), c.to_bits());
        Self::from_bits(if T::IS_BF16 { bf16x2_fma(a, b, c) } else { f16x2_fma(a, b, c) })
    }
}

macro_rules! operator {
    ($name:ident $method:ident, $assign:ident $assign_method:ident: $f16:ident $bf16:ident) => {
        impl<T: Half> $name for Pair<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.to_bits(), other.to_bits());
                Self::from_bits(if T::IS_BF16 { $bf16(a, b) } else { $f16(a, b) })
            }
        }

        impl<T: Half> $assign for Pair<T> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign: f16x2_add bf16x2_add);
operator!(Sub sub, SubAssign sub_assign: f16x2_sub bf16x2_sub);
operator!(Mul mul, MulAssign mul_assign: f16x2_mul bf16x2_mul);

impl<T: Half> Neg for Pair<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        const BOTH_SIGNS: u32 = 0x8000_8000;
        Self::from_bits(self.to_bits() ^ BOTH_SIGNS)
    }
}

impl<T: Half> Shuffle for Pair<T> {
    #[inline(always)]
    fn map_words(self, exchange: impl Fn(u32) -> u32) -> Self {
        Self::from_bits(exchange(self.to_bits()))
    }
}
