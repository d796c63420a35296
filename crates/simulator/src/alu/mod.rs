//! Arithmetic. Each instruction is decoded to a closure that computes a whole row.
//!
//! A closure runs on idle lanes too, so none may panic, whatever the bits.

pub(crate) mod atomic;
pub(crate) mod convert;
mod directed;
pub(crate) mod float;
pub(crate) mod floats;
pub(crate) mod half;
pub(crate) mod integer;
pub(crate) mod packed;
pub(crate) mod product;
mod rounding;
mod short;

use crate::program::{LANES, Row};
use floats::Floats;

type RowFunction = Box<dyn Fn(&mut Row, &Row, &Row, &Row, &Row) + Send + Sync>;

pub(crate) struct Alu {
    pub run: RowFunction,
    /// How many operands it reads.
    pub arity: usize,
    pub flops: u64,
    pub flow: Flow,
    pub floats: Option<Floats>,
}

/// What an instruction does with an undefined operand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    /// Only moves bits about, as copying a struct's padding does.
    Move,
    /// Moves the first or the second operand, as the third decides.
    Select,
    Compute,
}

impl Alu {
    pub fn new(
        arity: usize,
        lane: impl Fn(u64, u64, u64, u64) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self { run: row_function(lane), arity, flops: 0, flow: Flow::Compute, floats: None }
    }

    /// For rare instructions: one loop serves them all, which keeps this crate quick to compile.
    pub fn rare(
        arity: usize,
        lane: impl Fn(u64, u64, u64, u64) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self::boxed(arity, Box::new(lane))
    }

    fn boxed(arity: usize, lane: Box<dyn Fn(u64, u64, u64, u64) -> u64 + Send + Sync>) -> Self {
        Self::new(arity, lane)
    }

    pub fn copy() -> Self {
        Self::new(1, |a, _, _, _| a).moves()
    }

    /// Puts `count` operands of so many `bits` side by side, the first lowest.
    pub fn join(count: usize, bits: u32) -> Self {
        let mask = Int::new(bits, false).mask;
        let join = move |a, b, c, d| {
            [d, c, b, a].iter().fold(0, |all: u64, x| all.unbounded_shl(bits) | x & mask)
        };
        Self::new(count, join).moves()
    }

    pub fn shift_right(bits: u32) -> Self {
        Self::new(1, move |a, _, _, _| a >> bits).moves()
    }

    pub fn select() -> Self {
        Self { flow: Flow::Select, ..Self::new(3, |a, b, c, _| if c & 1 == 1 { a } else { b }) }
    }

    pub fn moves(self) -> Self {
        Self { flow: Flow::Move, ..self }
    }

    fn flops(self, flops: u64) -> Self {
        Self { flops, ..self }
    }
}

/// The loop over the lanes, with the best vector instructions that this processor has.
fn row_function(lane: impl Fn(u64, u64, u64, u64) -> u64 + Send + Sync + 'static) -> RowFunction {
    #[inline(always)]
    fn each_lane(
        out: &mut Row,
        [a, b, c, d]: [&Row; 4],
        lane: &impl Fn(u64, u64, u64, u64) -> u64,
    ) {
        for i in 0..LANES {
            out[i] = lane(a[i], b[i], c[i], d[i]);
        }
    }
    #[cfg(target_arch = "x86_64")]
    if crate::wide::has_wide_vectors() {
        #[target_feature(enable = "avx2,fma")]
        fn wide(lane: impl Fn(u64, u64, u64, u64) -> u64 + Send + Sync + 'static) -> RowFunction {
            Box::new(move |out, a, b, c, d| each_lane(out, [a, b, c, d], &lane))
        }
        // SAFETY: the processor has both features.
        return unsafe { wide(lane) };
    }
    Box::new(move |out, a, b, c, d| each_lane(out, [a, b, c, d], &lane))
}

/// The words after an instruction's name. Decoding takes those that it understands, and an
/// instruction with any left over is unsupported.
pub(crate) struct Modifiers<'a>(pub Vec<&'a str>);

impl<'a> Modifiers<'a> {
    pub fn take(&mut self, word: &str) -> bool {
        self.one_of(&[word]).is_some()
    }

    pub fn one_of(&mut self, words: &[&str]) -> Option<&'a str> {
        let at = self.0.iter().position(|word| words.contains(word))?;
        Some(self.0.remove(at))
    }

    /// The first type that is left.
    pub fn ty(&mut self) -> Option<Type> {
        let (at, ty) =
            self.0.iter().enumerate().find_map(|(at, word)| Some((at, Type::parse(word)?)))?;
        self.0.remove(at);
        Some(ty)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Int(Int),
    F16,
    BF16,
    F32,
    F64,
}

impl Type {
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "pred" => Self::Int(Int::new(1, false)),
            "f16" => Self::F16,
            "bf16" => Self::BF16,
            "f32" => Self::F32,
            "f64" => Self::F64,
            _ => match word.split_at_checked(1)? {
                (kind @ ("b" | "u" | "s"), bits @ ("8" | "16" | "32" | "64")) => {
                    Self::Int(Int::new(bits.parse().ok()?, kind == "s"))
                }
                _ => return None,
            },
        })
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(int) => int.bits,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }
}

/// An integer type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Int {
    pub bits: u32,
    pub mask: u64,
    /// The sign bit, or 0 for an unsigned type.
    pub sign: u64,
}

impl Int {
    pub const fn new(bits: u32, is_signed: bool) -> Self {
        Self { bits, mask: u64::MAX >> (64 - bits), sign: (is_signed as u64) << (bits - 1) }
    }

    /// Extends a value of this type to 64 bits.
    #[inline(always)]
    pub fn extend(self, x: u64) -> u64 {
        self.rank(x).wrapping_sub(self.sign)
    }

    /// An unsigned number that sorts as the value does.
    #[inline(always)]
    pub fn rank(self, x: u64) -> u64 {
        (x & self.mask) ^ self.sign
    }

    pub fn value(self, x: u64) -> i128 {
        i128::from(self.rank(x)) - i128::from(self.sign)
    }

    pub fn saturate(self, value: i128) -> u64 {
        let lowest = -i128::from(self.sign);
        value.clamp(lowest, lowest + i128::from(self.mask)) as u64
    }
}
