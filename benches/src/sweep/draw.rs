//! Drawing shapes. A kind of shape is a range for each side, so no kernel can be tuned to one size.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

pub struct Kind {
    pub name: &'static str,
    pub sides: &'static [Side],
}

/// The lengths that one side may have. Each doubling within them is as likely as another.
#[derive(Clone, Copy)]
pub struct Side {
    least: usize,
    most: usize,
    form: Form,
    /// Whether it grows from a kind's first draw to its last, as the other such sides do.
    grows: bool,
}

#[derive(Clone, Copy)]
enum Form {
    MultipleOf(usize),
    Odd,
}

/// A side that grows from draw to draw.
pub const fn long(least: usize, most: usize) -> Side {
    Side { least, most, form: Form::MultipleOf(1), grows: true }
}

/// A side that may be anywhere in its range on any draw.
pub const fn any(least: usize, most: usize) -> Side {
    Side { grows: false, ..long(least, most) }
}

impl Side {
    pub const fn by(self, multiple: usize) -> Self {
        Self { form: Form::MultipleOf(multiple), ..self }
    }

    pub const fn odd(self) -> Self {
        Self { form: Form::Odd, ..self }
    }
}

/// Each operation has a generator of its own, so that its shapes do not depend on the others'.
pub fn generator(seed: u64, operation: &str) -> SmallRng {
    let mixed = operation.bytes().fold(seed, |bits, byte| bits.wrapping_mul(257) ^ u64::from(byte));
    SmallRng::seed_from_u64(mixed)
}

impl Kind {
    /// A shape from one of so many `bands`, which run from the smallest shapes to the largest.
    pub fn draw(&self, random: &mut SmallRng, band: usize, bands: usize) -> Vec<usize> {
        let draw = |side: &Side| {
            let anywhere: f64 = random.random();
            let along = if side.grows { (band as f64 + anywhere) / bands as f64 } else { anywhere };
            let length = side.least as f64 * (side.most as f64 / side.least as f64).powf(along);
            match side.form {
                Form::MultipleOf(multiple) => (length.round() as usize).next_multiple_of(multiple),
                Form::Odd => length as usize | 1,
            }
        };
        self.sides.iter().map(draw).collect()
    }
}
