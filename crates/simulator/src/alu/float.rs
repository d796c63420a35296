//! `f32` and `f64` operations.

use super::rounding::Rounding;
use super::{Alu, Modifiers};
use crate::program::Row;
use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Sub};

/// The only NaN that a GPU's `f32` arithmetic makes.
const CANONICAL_NAN: u64 = 0x7fff_ffff;

/// The bit that makes an `f64` NaN a quiet one.
pub(super) const QUIET_DOUBLE: u64 = 1 << 51;

pub(crate) trait Float:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + 'static
{
    const SIGN: u64;
    fn get(bits: u64) -> Self;
    fn put(self) -> u64;
    fn widen(self) -> f64;
    fn narrow(x: f64) -> Self;
    fn fused(self, y: Self, z: Self) -> Self;
}

impl Float for f32 {
    const SIGN: u64 = 1 << 31;
    #[inline(always)]
    fn get(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }
    #[inline(always)]
    fn put(self) -> u64 {
        if self.is_nan() { CANONICAL_NAN } else { self.to_bits().into() }
    }
    fn widen(self) -> f64 {
        self.into()
    }
    fn narrow(x: f64) -> Self {
        x as Self
    }
    #[inline(always)]
    fn fused(self, y: Self, z: Self) -> Self {
        self.mul_add(y, z)
    }
}

impl Float for f64 {
    const SIGN: u64 = 1 << 63;
    #[inline(always)]
    fn get(bits: u64) -> Self {
        Self::from_bits(bits)
    }
    #[inline(always)]
    fn put(self) -> u64 {
        self.to_bits()
    }
    fn widen(self) -> f64 {
        self
    }
    fn narrow(x: f64) -> Self {
        x
    }
    #[inline(always)]
    fn fused(self, y: Self, z: Self) -> Self {
        self.mul_add(y, z)
    }
}

pub(crate) fn decode<F: Float>(name: &str, modifiers: &mut Modifiers) -> Option<Alu> {
    let is_single = F::SIGN == f32::SIGN;
    let (flushes, saturates) =
        (modifiers.take("ftz") && is_single, is_single && modifiers.take("sat"));
    let is_approximate = modifiers.one_of(&["approx", "full"]).is_some();
    let alu = match Rounding::to_float(modifiers).unwrap_or(Rounding::Nearest) {
        Rounding::Nearest if is_approximate && name != "div" => approximate::<F>(name)?,
        Rounding::Nearest => nearest::<F>(name, modifiers)?,
        rounding => super::directed::decode::<F>(name, rounding)?,
    };
    let is_float = !matches!(name, "setp" | "testp");
    let alu = if flushes { flush_inputs(alu) } else { alu };
    let alu = if flushes && is_float { then(alu, flush) } else { alu };
    Some(if saturates { then(alu, |x| saturate(f32::get(x))) } else { alu })
}

fn nearest<F: Float>(name: &str, modifiers: &mut Modifiers) -> Option<Alu> {
    Some(match name {
        "add" => Alu::new(2, |a, b, _, _| (F::get(a) + F::get(b)).put()).flops(1),
        "sub" => Alu::new(2, |a, b, _, _| (F::get(a) - F::get(b)).put()).flops(1),
        "mul" => Alu::new(2, |a, b, _, _| (F::get(a) * F::get(b)).put()).flops(1),
        "div" => Alu::new(2, |a, b, _, _| (F::get(a) / F::get(b)).put()).flops(1),
        "fma" | "mad" => {
            Alu::new(3, |a, b, c, _| F::get(a).fused(F::get(b), F::get(c)).put()).flops(2)
        }
        // f64 has enough spare bits that rounding these twice does no harm.
        "sqrt" => function::<F>(f64::sqrt),
        "rcp" => function::<F>(f64::recip),
        "neg" => Alu::rare(1, |a, _, _, _| unless_nan::<F>(a, a ^ F::SIGN)),
        "abs" => Alu::rare(1, |a, _, _, _| unless_nan::<F>(a, a & !F::SIGN)),
        "copysign" => Alu::rare(2, |sign, b, _, _| sign & F::SIGN | b & !F::SIGN),
        "min" | "max" => extreme::<F>(name == "max", modifiers.take("NaN")),
        "setp" => compare::<F>(modifiers)?,
        "testp" => {
            let classes = ["finite", "infinite", "number", "notanumber", "normal", "subnormal"];
            let test: fn(f64, f64) -> bool = match modifiers.one_of(&classes)? {
                "finite" => |x, _| x.is_finite(),
                "infinite" => |x, _| x.is_infinite(),
                "number" => |x, _| !x.is_nan(),
                "notanumber" => |x, _| x.is_nan(),
                "normal" => |x, least| x == 0.0 || (x.is_finite() && x.abs() >= least),
                _ => |x, least| x != 0.0 && x.abs() < least,
            };
            let least =
                if F::SIGN == f32::SIGN { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
            Alu::rare(1, move |a, _, _, _| test(F::get(a).widen(), least).into())
        }
        _ => return None,
    })
}

/// Hardware does these as additions, so a NaN keeps its sign and comes out quiet.
fn unless_nan<F: Float>(input: u64, result: u64) -> u64 {
    if F::get(input).widen().is_nan() { F::get(input | QUIET_DOUBLE).put() } else { result }
}

/// Hardware's approximations are not documented bit for bit; these are at least as accurate.
fn approximate<F: Float>(name: &str) -> Option<Alu> {
    Some(function::<F>(match name {
        "sqrt" => f64::sqrt,
        "rcp" => f64::recip,
        "rsqrt" => |x| x.sqrt().recip(),
        "sin" => libm::sin,
        "cos" => libm::cos,
        "ex2" => libm::exp2,
        "lg2" => libm::log2,
        "tanh" => libm::tanh,
        _ => return None,
    }))
}

fn function<F: Float>(f: fn(f64) -> f64) -> Alu {
    Alu::rare(1, move |a, _, _, _| F::narrow(f(F::get(a).widen())).put()).flops(1)
}

fn extreme<F: Float>(is_max: bool, keeps_nan: bool) -> Alu {
    Alu::rare(2, move |a, b, _, _| {
        let takes_first = pick_extreme(F::get(a).widen(), F::get(b).widen(), is_max, keeps_nan);
        F::get(if takes_first { a } else { b }).put()
    })
}

/// Whether `min` or `max` gives `x`. A NaN loses to a number unless `keeps_nan`, and -0 is less than +0.
pub(super) fn pick_extreme(x: f64, y: f64, is_max: bool, keeps_nan: bool) -> bool {
    match (x.is_nan(), y.is_nan()) {
        (false, false) => x.total_cmp(&y).is_gt() == is_max,
        (first_is_nan, _) => first_is_nan == keeps_nan,
    }
}

fn compare<F: Float>(modifiers: &mut Modifiers) -> Option<Alu> {
    let holds = holds_for(modifiers)?;
    Some(Alu::new(2, move |a, b, _, _| holds(F::get(a).partial_cmp(&F::get(b)))))
}

/// A comparison's test, which gives 1 or 0.
pub(super) fn holds_for(
    modifiers: &mut Modifiers,
) -> Option<impl Fn(Option<Ordering>) -> u64 + Copy + use<>> {
    // Bits 0 to 3 say whether the test holds for less, equal, greater and unordered.
    const TESTS: [&str; 14] = [
        "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu",
    ];
    let test = modifiers.one_of(&TESTS)?;
    let holds = TESTS.iter().position(|known| *known == test)? as u64 + 1;
    Some(move |order: Option<Ordering>| holds >> order.map_or(3, |order| order as i32 + 1) & 1)
}

pub(super) fn saturate<F: Float>(x: F) -> u64 {
    F::narrow(if x.widen() > 0.0 { x.widen().min(1.0) } else { 0.0 }).put()
}

/// Turns a subnormal `f32` into a zero of the same sign.
pub(super) fn flush(bits: u64) -> u64 {
    if f32::get(bits).is_subnormal() { bits & f32::SIGN } else { bits }
}

pub(super) fn flush_inputs(Alu { run, arity, flops, flow, floats }: Alu) -> Alu {
    let run = move |out: &mut Row, a: &Row, b: &Row, c: &Row, d: &Row| {
        run(out, &a.map(flush), &b.map(flush), &c.map(flush), d)
    };
    Alu { run: Box::new(run), arity, flops, flow, floats }
}

pub(super) fn then(Alu { run, arity, flops, flow, floats }: Alu, after: fn(u64) -> u64) -> Alu {
    let run = move |out: &mut Row, a: &Row, b: &Row, c: &Row, d: &Row| {
        run(out, a, b, c, d);
        *out = out.map(after);
    };
    Alu { run: Box::new(run), arity, flops, flow, floats }
}
