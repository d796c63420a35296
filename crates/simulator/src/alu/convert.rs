//! `cvt`: between any two number types.

use super::float::{self, Float};
use super::rounding::Rounding;
use super::{Alu, Int, Modifiers, Type};
use ::half::{bf16, f16};

pub(crate) fn decode(modifiers: &mut Modifiers) -> Option<Alu> {
    if modifiers.take("pack") {
        return super::packed::pack(modifiers);
    } else if super::short::is_meant(modifiers) {
        return super::short::decode(modifiers);
    }
    let (to, from) = (modifiers.ty()?, modifiers.ty()?);
    let (flushes, saturates) = (modifiers.take("ftz"), modifiers.take("sat"));
    let alu = match (to, from) {
        (Type::Int(to), Type::Int(from)) if saturates => {
            Alu::rare(1, move |a, _, _, _| to.saturate(from.value(a)))
        }
        (Type::Int(to), Type::Int(from)) => {
            Alu::new(1, move |a, _, _, _| to.extend(from.extend(a))).moves()
        }
        (Type::Int(to), from) => to_integer(to, from, Rounding::to_integer(modifiers)?),
        (to, Type::Int(from)) => from_integer(to, from, Rounding::to_float(modifiers)?),
        // Unlike arithmetic, narrowing passes a NaN's payload on.
        (Type::F32, Type::F64) if modifiers.take("rn") => {
            Alu::rare(1, |a, _, _, _| (f64::get(a) as f32).to_bits().into())
        }
        (Type::F16 | Type::BF16, Type::F64) if modifiers.take("rn") => {
            Alu::rare(1, move |a, _, _, _| match f64::get(a) {
                x if x.is_nan() && to == Type::F16 => a >> 48 & 0x8000 | 0x7e00 | a >> 42 & 0x3ff,
                x if x.is_nan() => a >> 48 & 0x8000 | 0x7fc0 | a >> 45 & 0x7f,
                x => narrow(to, x),
            })
        }
        // This is only a shift, whatever the bits.
        (Type::F32, Type::BF16) => Alu::new(1, |a, _, _, _| (a & 0xffff) << 16),
        (to, from) => {
            let whole = Rounding::to_integer(modifiers);
            let rounding = Rounding::to_float(modifiers).unwrap_or(Rounding::Nearest);
            Alu::rare(1, move |a, _, _, _| {
                let x = whole.map_or(widen(from, a), |mode| mode.whole(widen(from, a)));
                let nearest = narrow(to, x);
                rounding.adjust(nearest, 1 << (to.bits() - 1), x.partial_cmp(&widen(to, nearest)))
            })
        }
    };
    let alu = if flushes && from == Type::F32 { float::flush_inputs(alu) } else { alu };
    let alu = if flushes && to == Type::F32 { float::then(alu, float::flush) } else { alu };
    match (saturates, to) {
        (true, Type::F32) => Some(float::then(alu, |x| float::saturate(f32::get(x)))),
        (true, Type::F64) => Some(float::then(alu, |x| float::saturate(f64::get(x)))),
        (true, Type::F16) => Some(float::then(alu, |x| {
            narrow(Type::F16, f64::get(float::saturate(widen(Type::F16, x))))
        })),
        (true, Type::BF16) => None,
        _ => Some(alu),
    }
}

fn to_integer(to: Int, from: Type, rounding: Rounding) -> Alu {
    let for_nan =
        if from == Type::F64 || to.bits == 64 { to.extend(1 << (to.bits - 1)) } else { 0 };
    Alu::rare(1, move |a, _, _, _| match widen(from, a) {
        x if x.is_nan() => for_nan,
        x => to.saturate(rounding.whole(x) as i128),
    })
}

fn from_integer(to: Type, from: Int, rounding: Rounding) -> Alu {
    Alu::rare(1, move |a, _, _, _| {
        let exact = from.value(a);
        // Going through f64 would round twice.
        let nearest = if to == Type::F32 { (exact as f32).put() } else { narrow(to, exact as f64) };
        rounding.adjust(
            nearest,
            1 << (to.bits() - 1),
            Some(exact.cmp(&(widen(to, nearest) as i128))),
        )
    })
}

pub(crate) fn widen(ty: Type, bits: u64) -> f64 {
    match ty {
        Type::F16 => f16::from_bits(bits as u16).to_f64(),
        Type::BF16 => bf16::from_bits(bits as u16).to_f64(),
        Type::F32 => f32::get(bits).into(),
        Type::F64 | Type::Int(_) => f64::get(bits),
    }
}

pub(crate) fn narrow(ty: Type, x: f64) -> u64 {
    match ty {
        Type::F16 | Type::BF16 if x.is_nan() => 0x7fff,
        Type::F16 => f16::from_f32(round_to_odd(x)).to_bits().into(),
        Type::BF16 => bf16::from_f32(round_to_odd(x)).to_bits().into(),
        Type::F32 => (x as f32).put(),
        Type::F64 | Type::Int(_) => x.put(),
    }
}

/// Narrows so that narrowing again gives the same as one rounding would.
fn round_to_odd(x: f64) -> f32 {
    let exact = x.partial_cmp(&f64::from(x as f32));
    let truncated = Rounding::TowardZero.adjust((x as f32).to_bits().into(), f32::SIGN, exact);
    f32::get(truncated | u64::from(exact.is_some_and(|order| order.is_ne())))
}
