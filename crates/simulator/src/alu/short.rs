//! `cvt` to and from the formats that feed tensor cores: pairs of 16-bit and 8-bit floats, and `tf32`.

use super::convert::{narrow, widen};
use super::float::Float;
use super::rounding::Rounding;
use super::{Alu, Modifiers, Type};
use rustc_apfloat::ieee::{Double, Float8E4M3FN, Float8E5M2};
use rustc_apfloat::{Float as Soft, FloatConvert};

/// The bits of an `f32` that a `tf32` lacks.
pub(crate) const BELOW_TF32: u64 = 0x1fff;

/// Whether this `cvt` is one of those here.
pub(super) fn is_meant(modifiers: &Modifiers) -> bool {
    let is_ours =
        |word: &&str| word.ends_with("x2") || matches!(*word, "tf32" | "relu" | "satfinite");
    modifiers.0.iter().any(is_ours)
}

#[derive(Clone, Copy)]
enum Short {
    Half(Type),
    E4M3,
    E5M2,
}

pub(super) fn decode(modifiers: &mut Modifiers) -> Option<Alu> {
    let rounding = modifiers.one_of(&["rn", "rz", "rna"])?;
    let (is_rectified, saturates) = (modifiers.take("relu"), modifiers.take("satfinite"));
    let [to, from] = std::mem::take(&mut modifiers.0)[..] else { return None };
    if (to, from) == ("tf32", "f32") {
        return (!is_rectified && !saturates).then(|| to_tf32(rounding));
    }
    let (short, is_pair) = Short::parse(to)?;
    let rounding = match (rounding, short) {
        ("rn", _) => Rounding::Nearest,
        ("rz", Short::Half(_)) => Rounding::TowardZero,
        _ => return None,
    };
    let one = move |x: f64| {
        let x = if is_rectified && x <= 0.0 { 0.0 } else { x };
        let limit = if saturates { short.largest() } else { f64::INFINITY };
        short.narrow(x.clamp(-limit, limit), rounding)
    };
    let two = move |high: f64, low: f64| one(high) << short.bits() | one(low);
    let single = |bits: u64| f64::from(f32::get(bits));
    Some(match (from, is_pair) {
        ("f32", false) => Alu::rare(1, move |a, _, _, _| one(single(a))),
        ("f32", true) => Alu::rare(2, move |high, low, _, _| two(single(high), single(low))),
        (_, true) => {
            let (source, true) = Short::parse(from)? else { return None };
            Alu::rare(1, move |a, _, _, _| two(source.widen(a >> source.bits()), source.widen(a)))
        }
        _ => return None,
    })
}

fn to_tf32(rounding: &str) -> Alu {
    const HALF_WAY: u64 = BELOW_TF32.div_ceil(2);
    let increment: fn(u64) -> u64 = match rounding {
        "rna" => |_| HALF_WAY,
        "rn" => |bits| HALF_WAY - 1 + (bits >> 13 & 1),
        _ => |_| 0,
    };
    let keeps_payload = rounding == "rna";
    Alu::rare(1, move |a, _, _, _| {
        let bits = match f32::get(a) {
            x if x.is_finite() => a.wrapping_add(increment(a)),
            _ if keeps_payload => a,
            x => x.put(),
        };
        bits & !BELOW_TF32
    })
}

impl Short {
    /// The format, and whether it is a pair.
    fn parse(word: &str) -> Option<(Self, bool)> {
        let single = word.strip_suffix("x2");
        let short = match single.unwrap_or(word) {
            "f16" => Self::Half(Type::F16),
            "bf16" => Self::Half(Type::BF16),
            "e4m3" => Self::E4M3,
            "e5m2" => Self::E5M2,
            _ => return None,
        };
        Some((short, single.is_some()))
    }

    fn bits(self) -> u32 {
        if matches!(self, Self::Half(_)) { 16 } else { 8 }
    }

    fn largest(self) -> f64 {
        self.widen(match self {
            Self::Half(Type::F16) => 0x7bff,
            Self::Half(_) => 0x7f7f,
            Self::E4M3 => 0x7e,
            Self::E5M2 => 0x7b,
        })
    }

    fn widen(self, bits: u64) -> f64 {
        let byte = u128::from(bits as u8);
        let double: Double = match self {
            Self::Half(ty) => return widen(ty, bits),
            Self::E4M3 => Float8E4M3FN::from_bits(byte).convert(&mut false).value,
            Self::E5M2 => Float8E5M2::from_bits(byte).convert(&mut false).value,
        };
        f64::from_bits(double.to_bits() as u64)
    }

    fn narrow(self, x: f64, rounding: Rounding) -> u64 {
        let double = || Double::from_bits(x.to_bits().into());
        match self {
            Self::Half(ty) => {
                let nearest = narrow(ty, x);
                rounding.adjust(nearest, 1 << 15, x.partial_cmp(&widen(ty, nearest)))
            }
            _ if x.is_nan() => 0x7f,
            Self::E4M3 => Float8E4M3FN::to_bits(double().convert(&mut false).value) as u64,
            Self::E5M2 => Float8E5M2::to_bits(double().convert(&mut false).value) as u64,
        }
    }
}
