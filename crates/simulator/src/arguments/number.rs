//! Primitive number types, chosen at run time.

use crate::alu::Type;
use crate::alu::convert::{narrow, widen};
use anyhow::{Result, anyhow, bail};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Number {
    /// `i`, `u`, `f` or `b`, as in NumPy; `B` for `bf16`; or `V` for the bytes of structs.
    pub(super) class: char,
    pub bytes: usize,
}

impl Number {
    /// A byte of a list of structs.
    pub const RAW: Self = Self { class: 'V', bytes: 1 };

    pub fn named(name: &str) -> Option<Self> {
        let (class, bytes) = match name.split_at_checked(1)? {
            ("b", "ool") => ("b", 1),
            ("b", "f16") => ("B", 2),
            ("f", "16") => ("f", 2),
            (class @ ("i" | "u"), "size") => (class, 8),
            (class @ ("i" | "u"), bits @ ("8" | "16" | "128"))
            | (class @ ("i" | "u" | "f"), bits @ ("32" | "64")) => {
                (class, bits.parse::<usize>().ok()? / 8)
            }
            _ => return None,
        };
        Some(Self { class: class.chars().next()?, bytes })
    }

    /// The one type of number in a type such as `[MaybeUninit<f32>; 8]` or `AtomicU32`.
    pub fn within(ty: &str) -> Option<Self> {
        let words = ty.split(|letter: char| !letter.is_ascii_alphanumeric());
        let mut numbers = words.filter_map(|word| match word.strip_prefix("Atomic") {
            Some(name) => Self::named(&name.to_lowercase()),
            None => Self::named(word),
        });
        let first = numbers.next()?;
        numbers.all(|other| other == first).then_some(first)
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self.class, 'f' | 'B')
    }

    pub(super) fn is_half(self) -> bool {
        self.is_float() && self.bytes == 2
    }

    fn half_type(self) -> Type {
        if self.class == 'B' { Type::BF16 } else { Type::F16 }
    }

    /// The nearest 16-bit float, unless `x` is too large for one.
    fn half(self, x: f64) -> Option<Vec<u8>> {
        let bits = narrow(self.half_type(), x);
        let fits = x.is_infinite() || !widen(self.half_type(), bits).is_infinite();
        fits.then(|| bits.to_le_bytes()[..2].to_vec())
    }

    /// The little-endian bytes of a number as a reader writes it.
    pub fn parse(self, text: &str) -> Result<Vec<u8>> {
        let text = text.trim();
        let digits = text.strip_suffix(&self.to_string()).unwrap_or(text).replace('_', "");
        let wrong = || anyhow!("`{text}` is not a value of type {self}");
        let is_too_large =
            |is_infinite: bool| is_infinite && !digits.to_lowercase().contains("inf");
        let bits = match (self.class, self.bytes) {
            _ if self.is_half() => {
                let x = digits.parse().ok().filter(|x: &f64| !is_too_large(x.is_infinite()));
                return x.and_then(|x| self.half(x)).ok_or_else(wrong);
            }
            ('f', 4) => digits
                .parse()
                .ok()
                .filter(|x: &f32| !is_too_large(x.is_infinite()))
                .ok_or_else(wrong)?
                .to_bits()
                .into(),
            ('f', _) => digits
                .parse()
                .ok()
                .filter(|x: &f64| !is_too_large(x.is_infinite()))
                .ok_or_else(wrong)?
                .to_bits()
                .into(),
            ('b', _) => {
                ["false", "true", "0", "1"]
                    .iter()
                    .position(|word| *word == digits)
                    .ok_or_else(wrong)? as u128
                    % 2
            }
            _ => {
                let (is_negative, digits) =
                    digits.strip_prefix('-').map_or((false, &*digits), |rest| (true, rest));
                let (radix, digits) =
                    digits.strip_prefix("0x").map_or((10, digits), |rest| (16, rest));
                return self.integer(
                    is_negative,
                    u128::from_str_radix(digits, radix).map_err(|_| wrong())?,
                );
            }
        };
        Ok(bits.to_le_bytes()[..self.bytes].to_vec())
    }

    /// The bytes of a whole number, given as a sign and a size.
    pub(super) fn integer(self, is_negative: bool, size: u128) -> Result<Vec<u8>> {
        let (all_ones, sign) =
            (u128::MAX >> (128 - 8 * self.bytes), if is_negative { -1.0 } else { 1.0 });
        let largest = match (self.class, is_negative) {
            _ if self.is_half() => {
                let x = sign * size as f64;
                return self.half(x).ok_or_else(|| anyhow!("{x} does not fit in type {self}"));
            }
            ('f', _) if self.bytes == 4 => {
                return Ok((sign as f32 * size as f32).to_le_bytes().to_vec());
            }
            ('f', _) => return Ok((sign * size as f64).to_le_bytes().to_vec()),
            ('i', _) => all_ones / 2 + u128::from(is_negative),
            (_, true) => 0,
            ('b', _) => 1,
            _ => all_ones,
        };
        if size > largest {
            bail!("{}{size} does not fit in type {self}", if is_negative { "-" } else { "" });
        }
        Ok(if is_negative { size.wrapping_neg() } else { size }.to_le_bytes()[..self.bytes]
            .to_vec())
    }

    /// Exact for integers, and the shortest text that reads back the same for floats. A 16-bit one is shown as its `f32`.
    pub fn show(self, bytes: &[u8]) -> String {
        let bits = bytes.iter().rev().fold(0, |all: u128, byte| all << 8 | u128::from(*byte));
        let spare = 128 - 8 * self.bytes;
        match (self.class, self.bytes) {
            _ if self.is_half() => format!("{:?}", widen(self.half_type(), bits as u64) as f32),
            ('f', 4) => format!("{:?}", f32::from_bits(bits as u32)),
            ('f', _) => format!("{:?}", f64::from_bits(bits as u64)),
            ('i', _) => ((bits << spare) as i128 >> spare).to_string(),
            ('b', _) => (bits != 0).to_string(),
            _ => bits.to_string(),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.class {
            'b' => f.write_str("bool"),
            'B' => f.write_str("bf16"),
            'V' => f.write_str("u8"),
            class => write!(f, "{class}{}", 8 * self.bytes),
        }
    }
}
