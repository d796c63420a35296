//! What one load brings: a single number, or 16 bytes of them.

#![allow(dead_code)]

use super::quad::Quad;
use cuda_std::bf16;

/// The most numbers in any piece. The compiler drops what a narrower one does not use.
pub const WIDEST: usize = 8;

// ANCHOR: piece
/// `WIDTH` neighbouring numbers, which move in one instruction.
pub trait Piece: Copy {
    /// How many numbers it holds.
    const WIDTH: usize;
    /// All zeros, which stands in for whatever lies past an edge.
    const ZERO: Self;

    /// Its number `i`.
    fn number(self, i: usize) -> f32;
}
// ANCHOR_END: piece

/// A number, which is the narrowest piece.
pub trait Number: Piece {
    /// Sixteen bytes of such numbers.
    type Wide: Piece;
}

impl Number for f32 {
    type Wide = Quad<f32>;
}

impl Number for bf16 {
    type Wide = Quad<u32>;
}

impl Piece for f32 {
    const WIDTH: usize = 1;
    const ZERO: Self = 0.0;

    #[inline(always)]
    fn number(self, _: usize) -> f32 {
        self
    }
}

impl Piece for Quad<f32> {
    const WIDTH: usize = 4;
    const ZERO: Self = Quad([0.0; 4]);

    #[inline(always)]
    fn number(self, i: usize) -> f32 {
        self.0[i]
    }
}

impl Piece for bf16 {
    const WIDTH: usize = 1;
    const ZERO: Self = bf16::from_bits(0);

    #[inline(always)]
    fn number(self, _: usize) -> f32 {
        // A `bf16` is the top half of an `f32`.
        f32::from_bits(u32::from(self.to_bits()) << 16)
    }
}

/// Eight `bf16`s, two to a word.
impl Piece for Quad<u32> {
    const WIDTH: usize = 8;
    const ZERO: Self = Quad([0; 4]);

    #[inline(always)]
    fn number(self, i: usize) -> f32 {
        let word = self.0[i / 2];
        let top_half = if i.is_multiple_of(2) { word << 16 } else { word & 0xffff_0000 };
        f32::from_bits(top_half)
    }
}

// ANCHOR: batch
/// A thread's turns along a line: places `first`, `first + step` and so on, below `end`.
#[derive(Clone, Copy)]
pub struct Turns {
    /// The place of its next turn.
    pub first: u32,
    /// How many threads are taking turns.
    pub step: u32,
    /// Where the line ends.
    pub end: u32,
}

impl Turns {
    /// Whether any turn is left.
    #[inline(always)]
    pub fn remain(self) -> bool {
        self.first < self.end
    }

    /// What is left once so many `turns` have been taken.
    #[inline(always)]
    pub fn after(self, turns: usize) -> Self {
        Self { first: self.first + turns as u32 * self.step, ..self }
    }

    /// Asks for the next `N` turns' values before it waits for any. Past the end they are `filler`.
    ///
    /// # Safety
    /// `line` must have a value for each place below `end`, `stride` apart.
    #[inline(always)]
    pub unsafe fn load<T: Copy, const N: usize>(
        self,
        line: *const T,
        stride: u32,
        filler: T,
    ) -> [T; N] {
        let mut batch = [filler; N];
        for j in 0..N {
            let place = self.after(j).first;
            if place < self.end {
                batch[j] = unsafe { *line.add(place as usize * stride as usize) };
            }
        }
        batch
    }
}
// ANCHOR_END: batch
