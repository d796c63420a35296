//! The floats that an instruction reads and writes, for following a NaN or an infinity.

use super::Type;
use super::convert::widen;
use crate::program::Row;

/// What a register holds: one number, or a pair of halves.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Format {
    pub ty: Type,
    is_pair: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Floats {
    pub result: Format,
    pub operands: Format,
}

impl Floats {
    /// From an instruction's words. `None` unless its result is a float.
    pub fn of(name: &str, modifiers: &[&str]) -> Option<Self> {
        let mut formats = modifiers.iter().filter_map(|word| {
            let single = word.strip_suffix("x2");
            Some(Format { ty: Type::parse(single.unwrap_or(word))?, is_pair: single.is_some() })
        });
        // Eight-bit floats and `tf32` are followed as integers are.
        if name == "cvt" && formats.clone().count() < 2 {
            return None;
        }
        let result = formats.next().filter(|format| !matches!(format.ty, Type::Int(_)))?;
        let operands = formats.next().unwrap_or(result);
        (!matches!(name, "testp" | "selp")).then_some(Self { result, operands })
    }
}

impl Format {
    pub fn numbers(self, bits: u64) -> impl Iterator<Item = f64> {
        (0..=u32::from(self.is_pair)).map(move |half| match self.ty {
            Type::Int(int) => int.value(bits) as f64,
            float => widen(float, bits >> (16 * half)),
        })
    }

    /// Whether any lane, idle or not, has an exponent of all ones.
    #[inline]
    pub fn any_not_finite(self, row: &Row) -> bool {
        let exponent: u64 = match self.ty {
            Type::F16 => 0x7c00,
            Type::BF16 => 0x7f80,
            Type::F32 => 0x7f80_0000,
            Type::F64 | Type::Int(_) => 0x7ff << 52,
        };
        let exponents = if self.is_pair { exponent << 16 | exponent } else { exponent };
        // Adding one to such an exponent carries into the sign.
        let ones = exponents & !(exponents << 1);
        row.iter().fold(0, |any, bits| any | ((bits & exponents) + ones)) & !exponents != 0
    }
}
