//! The record that a panicking kernel leaves for the host.

use core::array::from_fn;
use core::mem::offset_of;

/// The first thread to panic fills this in. It has the same layout on the device and on any host.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Record {
    /// How many threads have panicked. They add to it atomically.
    pub count: u32,
    /// The nearest line of the kernel's own files.
    pub site: Site,
    /// The thread's block.
    pub block: [u32; 3],
    /// The thread's place in its block.
    pub thread: [u32; 3],
    /// The line that the panic itself names, which may be one of `core`'s.
    pub line: u32,
    /// Not 0 where a slice's index was out of bounds.
    pub is_bounds_check: u32,
    /// The address and the length of that line's path.
    pub file: [u64; 2],
    /// The address and the length of the message; or the index, and the slice's length.
    pub message: [u64; 2],
}

impl Record {
    /// Its size in bytes.
    pub const SIZE: usize = size_of::<Self>();

    /// As it is before any panic.
    pub const EMPTY: Self = Self {
        count: 0,
        site: Site(0),
        block: [0; 3],
        thread: [0; 3],
        line: 0,
        is_bounds_check: 0,
        file: [0; 2],
        message: [0; 2],
    };

    /// Reads a copy of the device's memory, which is little-endian.
    pub fn from_bytes(bytes: &[u8; Self::SIZE]) -> Self {
        let word = |at: usize| u32::from_le_bytes(from_fn(|i| bytes[at + i]));
        let long = |at: usize| u64::from_le_bytes(from_fn(|i| bytes[at + i]));
        Self {
            count: word(offset_of!(Self, count)),
            site: Site(word(offset_of!(Self, site))),
            block: from_fn(|axis| word(offset_of!(Self, block) + 4 * axis)),
            thread: from_fn(|axis| word(offset_of!(Self, thread) + 4 * axis)),
            line: word(offset_of!(Self, line)),
            is_bounds_check: word(offset_of!(Self, is_bounds_check)),
            file: from_fn(|i| long(offset_of!(Self, file) + 8 * i)),
            message: from_fn(|i| long(offset_of!(Self, message) + 8 * i)),
        }
    }
}

/// A file's number in the PTX and a line of it, in one word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Site(pub u32);

impl Site {
    const LINE_BITS: u32 = 20;

    /// Files are numbered from 1, and 0 is none of the kernel's own.
    pub fn new(file: u32, line: u32) -> Self {
        Self(file << Self::LINE_BITS | line)
    }

    /// The number that a `.file` directive gives the file.
    pub fn file(self) -> u32 {
        self.0 >> Self::LINE_BITS
    }

    /// Counted from 1.
    pub fn line(self) -> u32 {
        self.0 % (1 << Self::LINE_BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// PTX that readers have built holds this layout, so it cannot change.
    #[test]
    fn the_layout_is_the_released_one() {
        let bytes: [u8; 72] = from_fn(|i| if i % 4 == 0 { i as u8 / 4 } else { 0 });
        let expected = Record {
            count: 0,
            site: Site(1),
            block: [2, 3, 4],
            thread: [5, 6, 7],
            line: 8,
            is_bounds_check: 9,
            file: [11 << 32 | 10, 13 << 32 | 12],
            message: [15 << 32 | 14, 17 << 32 | 16],
        };
        assert_eq!(Record::from_bytes(&bytes), expected);
        assert_eq!(Site::new(2, 13), Site(0x20_000d));
        assert_eq!([Site(0x20_000d).file(), Site(0x20_000d).line()], [2, 13]);
    }
}
