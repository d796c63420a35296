//! The rounding modes other than the host's own, built from round-to-nearest.

use super::Modifiers;
use rustc_apfloat::Round;
use std::cmp::Ordering;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    Nearest,
    TowardZero,
    Down,
    Up,
}

impl Rounding {
    const ALL: [Self; 4] = [Self::Nearest, Self::TowardZero, Self::Down, Self::Up];

    pub fn to_float(modifiers: &mut Modifiers) -> Option<Self> {
        Self::take(modifiers, ["rn", "rz", "rm", "rp"])
    }

    pub fn to_integer(modifiers: &mut Modifiers) -> Option<Self> {
        Self::take(modifiers, ["rni", "rzi", "rmi", "rpi"])
    }

    fn take(modifiers: &mut Modifiers, words: [&str; 4]) -> Option<Self> {
        words
            .into_iter()
            .zip(Self::ALL)
            .find(|(word, _)| modifiers.take(word))
            .map(|(_, mode)| mode)
    }

    pub fn in_software(self) -> Round {
        match self {
            Self::Nearest => Round::NearestTiesToEven,
            Self::TowardZero => Round::TowardZero,
            Self::Down => Round::TowardNegative,
            Self::Up => Round::TowardPositive,
        }
    }

    pub fn whole(self, x: f64) -> f64 {
        match self {
            Self::Nearest => x.round_ties_even(),
            Self::TowardZero => x.trunc(),
            Self::Down => x.floor(),
            Self::Up => x.ceil(),
        }
    }

    /// Given the bits of the nearest float, whose sign bit is `sign`, and how the exact value
    /// compares with it, the bits of the float that this mode chooses.
    pub fn adjust(self, nearest: u64, sign: u64, exact: Option<Ordering>) -> u64 {
        let is_negative = nearest & sign != 0;
        let direction = match self {
            Self::Nearest => return nearest,
            Self::TowardZero if is_negative => Ordering::Greater,
            Self::TowardZero | Self::Down => Ordering::Less,
            Self::Up => Ordering::Greater,
        };
        match (exact == Some(direction), (direction == Ordering::Greater) == is_negative) {
            (false, _) => nearest,
            (true, true) if nearest & !sign == 0 => (nearest ^ sign) + 1,
            (true, true) => nearest - 1,
            (true, false) => nearest + 1,
        }
    }

    /// `x * y + z`, rounded once.
    pub fn multiply_add(self, x: f32, y: f32, z: f32) -> f32 {
        let nearest = x.mul_add(y, z);
        // The product is exact in f64, and Knuth's two-sum gives what the addition loses.
        let (product, z) = (f64::from(x) * f64::from(y), f64::from(z));
        let sum = product + z;
        if sum == 0.0 && self == Self::Down {
            return -((-product - z) as f32);
        }
        let lost = (product - (sum - (sum - product))) + (z - (sum - product));
        let exact = (sum - f64::from(nearest) + lost).partial_cmp(&0.0);
        f32::from_bits(self.adjust(nearest.to_bits().into(), 1 << 31, exact) as u32)
    }
}
