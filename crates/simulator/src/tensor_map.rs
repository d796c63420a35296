//! What a tensor map says of an array, and the simulator's own format for one.

use crate::limits;

pub(crate) const MAP_BYTES: usize = 128;
const MAX_DIMENSIONS: usize = 5;
const MAX_BOX_SIDE: usize = 256;
/// The TMA moves chunks of this size, and a swizzle changes their order.
pub(crate) const CHUNK_BYTES: usize = 16;
/// The first word of each of the simulator's maps.
const MARK: u64 = u64::from_le_bytes(*b"tensmap1");

/// How a box is laid out in shared memory: in order, or with the chunks of each so many bytes
/// exchanged, to spread a column over the banks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Swizzle {
    None = 0,
    Bytes32 = 32,
    Bytes64 = 64,
    Bytes128 = 128,
}

impl Swizzle {
    pub fn of_bytes(bytes: usize) -> Option<Self> {
        let all = [Self::None, Self::Bytes32, Self::Bytes64, Self::Bytes128];
        all.into_iter().find(|swizzle| *swizzle as usize == bytes)
    }

    /// The chunks of a row, less one.
    fn mask(self) -> u64 {
        (self as u64 / CHUNK_BYTES as u64).saturating_sub(1)
    }

    /// Where the byte that belongs at `address` is kept. The pattern starts at line `first_line`,
    /// of 128 bytes each.
    pub(crate) fn place(self, address: u64, first_line: u64) -> u64 {
        address ^ ((address >> 7).wrapping_sub(first_line) & self.mask()) << 4
    }
}

/// A contiguous array, and the box that one bulk copy takes from it. Shapes go in NumPy's order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tiling {
    pub shape: Vec<usize>,
    pub box_shape: Vec<usize>,
    pub element_bytes: usize,
    pub swizzle: Swizzle,
}

impl Tiling {
    /// Why the driver would refuse to describe a buffer of so many `bytes` at `address` in this way.
    pub fn refusal(&self, address: u64, bytes: usize) -> Option<String> {
        let Self { shape, box_shape, element_bytes, .. } = self;
        let needed = shape.iter().fold(*element_bytes, |all, len| all.saturating_mul(*len));
        self.own_fault().or_else(|| {
            if needed > bytes {
                Some(format!(
                    "an array of shape {shape:?} takes {needed} bytes, and its buffer has {bytes}"
                ))
            } else if !address.is_multiple_of(CHUNK_BYTES as u64) {
                Some(format!("boxes of {box_shape:?} need an array that is aligned to 16 bytes"))
            } else {
                None
            }
        })
    }

    fn own_fault(&self) -> Option<String> {
        let Self { shape, box_shape, element_bytes, swizzle } = self;
        let dimensions = shape.len();
        if !(1..=MAX_DIMENSIONS).contains(&dimensions) || box_shape.len() != dimensions {
            return Some(format!(
                "an array and its box need the same 1 to {MAX_DIMENSIONS} dimensions, and these are {shape:?} and {box_shape:?}"
            ));
        }
        let [row, box_row] =
            [shape, box_shape].map(|sides| sides[dimensions - 1].saturating_mul(*element_bytes));
        Some(if !matches!(element_bytes, 1 | 2 | 4 | 8) {
            format!("an element has {element_bytes} bytes, and must have 1, 2, 4 or 8")
        } else if shape.iter().any(|len| !(1..=1 << 32).contains(&(*len as u64))) {
            format!("each side of an array must be from 1 to 2³², and its shape is {shape:?}")
        } else if box_shape.iter().any(|len| !(1..=MAX_BOX_SIDE).contains(len)) {
            format!("each side of a box must be from 1 to {MAX_BOX_SIDE}, and it is {box_shape:?}")
        } else if dimensions > 1 && !row.is_multiple_of(CHUNK_BYTES) {
            format!("a row of the array has {row} bytes, and must have a multiple of 16")
        } else if !box_row.is_multiple_of(CHUNK_BYTES) {
            format!("a row of the box has {box_row} bytes, and must have a multiple of 16")
        } else if *swizzle != Swizzle::None && box_row > *swizzle as usize {
            format!("a row of the box has {box_row} bytes, and its swizzle {}", *swizzle as usize)
        } else if self.box_bytes() > limits::HOPPER.shared_bytes.into() {
            format!("a box of {} bytes does not fit in shared memory", self.box_bytes())
        } else {
            return None;
        })
    }

    pub(crate) fn box_bytes(&self) -> u64 {
        self.box_shape.iter().map(|len| *len as u64).product::<u64>() * self.element_bytes as u64
    }

    /// The map that the simulator understands. A GPU's driver has a format of its own.
    pub fn simulated_map(&self, address: u64) -> [u64; 16] {
        let sizes = [self.element_bytes, self.swizzle as usize, self.shape.len()];
        let sizes = sizes.iter().chain(&self.shape).chain(&self.box_shape);
        let mut words = [MARK, address].into_iter().chain(sizes.map(|size| *size as u64));
        std::array::from_fn(|_| words.next().unwrap_or(0))
    }

    /// The tiling and the array's address, if `bytes` are such a map.
    pub(crate) fn of_map(bytes: &[u8]) -> Option<(Self, u64)> {
        let words: &[[u8; 8]; 16] = bytes.as_chunks().0.try_into().ok()?;
        let [MARK, address, sizes @ ..] = words.map(u64::from_le_bytes) else { return None };
        let [element_bytes, swizzle, dimensions, sides @ ..] = sizes.map(|size| size as usize);
        let (shape, rest) = sides.split_at_checked(dimensions)?;
        let tiling = Self {
            shape: shape.into(),
            box_shape: rest.get(..dimensions)?.into(),
            element_bytes,
            swizzle: Swizzle::of_bytes(swizzle)?,
        };
        tiling.own_fault().is_none().then_some((tiling, address))
    }
}
