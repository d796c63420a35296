//! `f32` and `f64` arithmetic that rounds towards zero, down or up.

use super::Alu;
use super::float::{Float, QUIET_DOUBLE};
use super::rounding::Rounding;
use rustc_apfloat::ieee::{Double, Single};
use rustc_apfloat::{Float as Soft, Round};

/// The NaN that `f64` arithmetic makes from operands that are not NaN.
const DEFAULT_NAN: u64 = 0xfff8 << 48;

pub(super) fn decode<F: Float>(name: &str, rounding: Rounding) -> Option<Alu> {
    let is_single = F::SIGN == f32::SIGN;
    let (arity, flops) = match name {
        "sqrt" | "rcp" => (1, 1),
        "add" | "sub" | "mul" | "div" => (2, 1),
        "fma" | "mad" => (3, 2),
        _ => return None,
    };
    let alu = match name {
        "sqrt" => Alu::rare(1, move |a, _, _, _| square_root(F::get(a), rounding)),
        // `exp` has one of these, so it is worth a quicker way.
        "fma" | "mad" if is_single => Alu::rare(3, move |a, b, c, _| {
            rounding.multiply_add(f32::get(a), f32::get(b), f32::get(c)).put()
        }),
        _ if is_single => in_software::<F, Single>(name, arity, rounding),
        _ => in_software::<F, Double>(name, arity, rounding),
    };
    Some(alu.flops(flops))
}

fn in_software<F: Float, S: Soft + 'static>(name: &str, arity: usize, rounding: Rounding) -> Alu {
    let operation: fn([S; 3], Round) -> S = match name {
        "add" => |[x, y, _], round| x.add_r(y, round).value,
        "sub" => |[x, y, _], round| x.sub_r(y, round).value,
        "mul" => |[x, y, _], round| x.mul_r(y, round).value,
        "div" => |[x, y, _], round| x.div_r(y, round).value,
        "rcp" => |[x, ..], round| S::from_u128(1).value.div_r(x, round).value,
        _ => |[x, y, z], round| x.mul_add_r(y, z, round).value,
    };
    Alu::rare(arity, move |a, b, c, _| {
        let operands = [a, b, c].map(|bits| S::from_bits(F::get(bits).put().into()));
        let result = operation(operands, rounding.in_software());
        match operands[..arity].iter().find(|operand| operand.is_nan()) {
            Some(nan) => F::get(nan.to_bits() as u64 | QUIET_DOUBLE).put(),
            None if result.is_nan() => F::narrow(f64::from_bits(DEFAULT_NAN)).put(),
            None => result.to_bits() as u64,
        }
    })
}

fn square_root<F: Float>(x: F, rounding: Rounding) -> u64 {
    let x = x.widen();
    let nearest = F::narrow(if x < 0.0 { f64::from_bits(DEFAULT_NAN) } else { x.sqrt() });
    // Scaled up, even a subnormal number's remainder has a sign.
    let scale = if x < 1.0 { (1u128 << 100) as f64 } else { 1.0 };
    let root = nearest.widen() * scale;
    let remainder = (-root).mul_add(root, x * scale * scale);
    rounding.adjust(nearest.put(), F::SIGN, remainder.partial_cmp(&0.0))
}
