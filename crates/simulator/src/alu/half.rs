//! `f16` and `bf16` operations, on one number or on a pair in one register.

use super::convert::{narrow, widen};
use super::float::{holds_for, pick_extreme, saturate};
use super::{Alu, Modifiers, Type};

const SIGN: u64 = 0x8000;

/// The type of an instruction on 16-bit floats.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Halves {
    pub ty: Type,
    pub is_pair: bool,
}

impl Halves {
    pub fn take(modifiers: &mut Modifiers) -> Option<Self> {
        let word = modifiers.one_of(&["f16", "bf16", "f16x2", "bf16x2"])?;
        let ty = if word.starts_with('b') { Type::BF16 } else { Type::F16 };
        Some(Self { ty, is_pair: word.ends_with("x2") })
    }

    /// Applies `operation` to the low halves of its operands and, for a pair, to the high ones.
    fn each(
        self,
        arity: usize,
        operation: impl Fn([u64; 3]) -> u64 + Send + Sync + 'static,
    ) -> Alu {
        Alu::rare(arity, move |a, b, c, _| {
            let at = |shift: u32| operation([a, b, c].map(|bits| bits >> shift & 0xffff)) << shift;
            if self.is_pair { at(0) | at(16) } else { at(0) }
        })
    }
}

/// An operation before it is rounded. It is told whether a NaN is to be kept.
type Exact = fn([f64; 3], bool) -> f64;

pub(crate) fn decode(name: &str, modifiers: &mut Modifiers, halves: Halves) -> Option<Alu> {
    let ty = halves.ty;
    modifiers.take("rn");
    let is_approximate = modifiers.take("approx");
    let keeps_nan = modifiers.take("NaN");
    let (arity, flops, exact): (usize, u64, Exact) = match (name, is_approximate) {
        ("add", false) => (2, 1, |[x, y, _], _| sum_rounded_to_odd(x, y)),
        ("sub", false) => (2, 1, |[x, y, _], _| sum_rounded_to_odd(x, -y)),
        // The product of two halves is exact in `f64`.
        ("mul", false) => (2, 1, |[x, y, _], _| x * y),
        ("fma", false) => (3, 2, |[x, y, z], _| sum_rounded_to_odd(x * y, z)),
        ("neg", false) => (1, 0, |[x, ..], _| -x),
        ("abs", false) => (1, 0, |[x, ..], _| x.abs()),
        ("min", false) => {
            (2, 0, |[x, y, _], nan| if pick_extreme(x, y, false, nan) { x } else { y })
        }
        ("max", false) => {
            (2, 0, |[x, y, _], nan| if pick_extreme(x, y, true, nan) { x } else { y })
        }
        ("ex2", true) => (1, 1, |[x, ..], _| libm::exp2(x)),
        ("tanh", true) => (1, 1, |[x, ..], _| libm::tanh(x)),
        _ => return None,
    };
    let (flush, clamp) = (flusher(modifiers, ty), clamp(modifiers));
    let alu = halves.each(arity, move |operands| {
        let result = exact(operands.map(|bits| widen(ty, flush(bits))), keeps_nan);
        flush(narrow(ty, clamp(result)))
    });
    Some(alu.flops(flops << u32::from(halves.is_pair)))
}

/// `setp`, on the low halves and on the high ones.
pub(crate) fn compare(modifiers: &mut Modifiers, ty: Type) -> Option<[Alu; 2]> {
    let (holds, flush) = (holds_for(modifiers)?, flusher(modifiers, ty));
    Some([0, 16].map(|shift| {
        let number = move |bits: u64| widen(ty, flush(bits >> shift & 0xffff));
        Alu::rare(2, move |a, b, _, _| holds(number(a).partial_cmp(&number(b))))
    }))
}

/// What an atomic `add` stores.
pub(super) fn atomic_add(Halves { ty, is_pair }: Halves) -> fn(u64, u64, u64) -> u64 {
    fn add(ty: Type, a: u64, b: u64) -> u64 {
        narrow(ty, sum_rounded_to_odd(widen(ty, a), widen(ty, b)))
    }
    match (ty, is_pair) {
        (Type::F16, false) => |a, b, _| add(Type::F16, a, b),
        (Type::F16, true) => {
            |a, b, _| add(Type::F16, a >> 16, b >> 16) << 16 | add(Type::F16, a, b)
        }
        (_, false) => |a, b, _| add(Type::BF16, a, b),
        (_, true) => |a, b, _| add(Type::BF16, a >> 16, b >> 16) << 16 | add(Type::BF16, a, b),
    }
}

/// With `.ftz`, turns a subnormal number into a zero of the same sign.
fn flusher(modifiers: &mut Modifiers, ty: Type) -> impl Fn(u64) -> u64 + Copy + use<> {
    let exponent = if ty == Type::F16 { 0x7c00 } else { 0x7f80 };
    let flushes = modifiers.take("ftz");
    move |bits| if flushes && bits & exponent == 0 { bits & SIGN } else { bits }
}

fn clamp(modifiers: &mut Modifiers) -> fn(f64) -> f64 {
    match modifiers.one_of(&["sat", "relu"]) {
        Some("sat") => |x| f64::from_bits(saturate(x)),
        Some(_) => |x| if x <= 0.0 { 0.0 } else { x },
        None => |x| x,
    }
}

/// `x + y`, with its last bit set if anything was lost. Narrowing that rounds as the exact sum would.
fn sum_rounded_to_odd(x: f64, y: f64) -> f64 {
    // Knuth's two-sum gives what the addition loses.
    let sum = x + y;
    let lost = (x - (sum - (sum - x))) + (y - (sum - x));
    match sum.to_bits() & 1 {
        0 if lost > 0.0 => sum.next_up(),
        0 if lost < 0.0 => sum.next_down(),
        _ => sum,
    }
}
