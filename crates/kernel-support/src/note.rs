//! Notes for `kernel-builder`: text worked out at compile time and left in a static.
//!
//! Going through const evaluation means that type aliases and named constants are resolved.

use core::marker::PhantomData;

/// The longest note, in bytes.
pub const CAPACITY: usize = 4096;

/// Lines of words, padded with zeros.
pub struct Note {
    pub bytes: [u8; CAPACITY],
    len: usize,
}

impl Note {
    pub const EMPTY: Self = Self { bytes: [0; CAPACITY], len: 0 };

    pub const fn word(&mut self, word: &str) -> &mut Self {
        self.text(word).text(" ")
    }

    pub const fn number(&mut self, number: usize) -> &mut Self {
        self.digits(number).text(" ")
    }

    pub const fn line(&mut self) -> &mut Self {
        self.text("\n")
    }

    /// The size and the name of `T`.
    pub const fn describe<T>(&mut self) -> &mut Self {
        self.number(size_of::<T>()).word(core::any::type_name::<T>())
    }

    const fn digits(&mut self, number: usize) -> &mut Self {
        if number >= 10 {
            self.digits(number / 10);
        }
        self.byte(b'0' + (number % 10) as u8)
    }

    const fn text(&mut self, text: &str) -> &mut Self {
        let mut i = 0;
        while i < text.len() {
            self.byte(text.as_bytes()[i]);
            i += 1;
        }
        self
    }

    const fn byte(&mut self, byte: u8) -> &mut Self {
        assert!(self.len < CAPACITY, "this kernel's signature is too long");
        self.bytes[self.len] = byte;
        self.len += 1;
        self
    }
}

/// A static of this type has rustc describe `T`, in its debug information and in its MIR.
pub struct Probe<T>(pub PhantomData<fn() -> T>);

/// What an entry takes for a `T` that is passed by value. rustc crashes on a parameter that is
/// aligned to more than 16 bytes, so such a one travels packed.
pub type Carrier<T, const IS_PACKED: bool> = <Packing<IS_PACKED> as Carries<T>>::Carrier;

pub struct Packing<const IS_PACKED: bool>;

#[repr(C, packed(16))]
pub struct Packed<T>(T);

pub trait Carries<T> {
    type Carrier;
}

impl<T> Carries<T> for Packing<false> {
    type Carrier = T;
}

impl<T> Carries<T> for Packing<true> {
    type Carrier = Packed<T>;
}

pub trait Unpack<T> {
    fn unpack(self) -> T;
}

impl<T> Unpack<T> for T {
    #[inline(always)]
    fn unpack(self) -> T {
        self
    }
}

impl<T> Unpack<T> for Packed<T> {
    #[inline(always)]
    fn unpack(self) -> T {
        self.0
    }
}

/// Every thread gets its own copy of each argument.
#[inline(always)]
pub fn argument<T: Copy, C: Unpack<T>>(carrier: C) -> T {
    carrier.unpack()
}

#[doc(hidden)]
#[macro_export]
macro_rules! note {
    ($($calls:tt)*) => {
        const _: () = {
            #[used]
            #[unsafe(link_section = $crate::symbol!(note_section))]
            static NOTE: [u8; $crate::note::CAPACITY] = {
                let mut note = $crate::note::Note::EMPTY;
                note.$($calls)*.bytes
            };
        };
    };
}
