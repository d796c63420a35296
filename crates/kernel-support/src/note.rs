//! Notes for `kernel-builder`: text worked out at compile time and left in a static.
//!
//! Going through const evaluation means that type aliases and named constants are resolved.

pub use kernel_abi::symbol;

/// The longest note, in bytes.
pub const CAPACITY: usize = 4096;

/// Lines of words, padded with zeros.
pub struct Note {
    pub bytes: [u8; CAPACITY],
    len: usize,
}

impl Note {
    pub const EMPTY: Self = Self { bytes: [0; CAPACITY], len: 0 };

    pub const fn word(mut self, word: &str) -> Self {
        let mut i = 0;
        while i < word.len() {
            self = self.byte(word.as_bytes()[i]);
            i += 1;
        }
        self.byte(b' ')
    }

    pub const fn number(mut self, number: usize) -> Self {
        let mut place = if number == 0 { 1 } else { 10usize.pow(number.ilog10()) };
        while place > 0 {
            self = self.byte(b'0' + (number / place % 10) as u8);
            place /= 10;
        }
        self.byte(b' ')
    }

    /// The size and the name of `T`.
    pub const fn describe<T>(self) -> Self {
        self.number(size_of::<T>()).word(core::any::type_name::<T>())
    }

    pub const fn line(self) -> Self {
        self.byte(b'\n')
    }

    const fn byte(mut self, byte: u8) -> Self {
        assert!(self.len < CAPACITY, "this kernel's signature is too long");
        self.bytes[self.len] = byte;
        self.len += 1;
        self
    }
}

/// Every thread gets its own copy of each argument.
#[inline(always)]
pub fn must_be_copy<T: Copy>(argument: T) -> T {
    argument
}

#[doc(hidden)]
#[macro_export]
macro_rules! note {
    ($($calls:tt)*) => {
        const _: () = {
            #[used]
            #[unsafe(link_section = $crate::note::symbol!(note_section))]
            static NOTE: [u8; $crate::note::CAPACITY] = $crate::note::Note::EMPTY.$($calls)*.bytes;
        };
    };
}
