//! What a block can add up.

use crate::warp::Shuffle;

mod sealed {
    /// No other crate can name this, so no code of a reader's runs inside a block's sum.
    pub trait Sealed: Copy {
        fn plus(self, other: Self) -> Self;
        fn larger(self, other: Self) -> Self;
        fn smaller(self, other: Self) -> Self;
        fn to_word(self) -> u64;
        fn from_word(word: u64) -> Self;
    }
}

/// `f32`, `f64`, `u32`, `i32`, `u64` or `i64`.
pub trait Number: Shuffle + sealed::Sealed {}

macro_rules! numbers {
    ($($number:ty, $bits:ty, $plus:path;)*) => {$(
        impl Number for $number {}

        impl sealed::Sealed for $number {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }

            #[inline(always)]
            fn larger(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline(always)]
            fn smaller(self, other: Self) -> Self {
                self.min(other)
            }

            #[inline(always)]
            fn to_word(self) -> u64 {
                <$bits>::from_ne_bytes(self.to_ne_bytes()).into()
            }

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                Self::from_ne_bytes((word as $bits).to_ne_bytes())
            }
        }
    )*};
}
numbers! {
    f32, u32, core::ops::Add::add;
    f64, u64, core::ops::Add::add;
    u32, u32, u32::wrapping_add;
    i32, u32, i32::wrapping_add;
    u64, u64, u64::wrapping_add;
    i64, u64, i64::wrapping_add;
}
