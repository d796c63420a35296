//! Ordinary `no_std` Rust: each function turns two arbitrary words into many.

pub mod control;
pub mod floats;
pub mod integers;

macro_rules! for_each_function {
    ($then:ident) => {
        $then! {
            integers::of_u8, integers::of_i8, integers::of_u16, integers::of_i16, integers::of_u32,
            integers::of_i32, integers::of_u64, integers::of_i64, integers::of_u128, integers::of_i128,
            integers::widening, integers::bytes,
            floats::of_f32, floats::of_f64, floats::casts_f32, floats::casts_f64, floats::library,
            control::jump_table, control::recursion, control::indirect_calls, control::iterators,
            control::local_arrays, control::structs, control::tables, control::loops, control::heap,
            control::formatting, control::atomics
        }
    };
}
pub(crate) use for_each_function;

/// What a function produced.
pub struct Words {
    pub bits: [u64; Self::CAPACITY],
    /// A bit for each word that holds a NaN, whose payload Rust leaves open.
    pub nans: u64,
    len: usize,
}

impl Words {
    pub const CAPACITY: usize = 64;

    pub fn new() -> Self {
        Self { bits: [0; Self::CAPACITY], nans: 0, len: 0 }
    }

    pub fn push(&mut self, word: u64) {
        self.bits[self.len] = word;
        self.len += 1;
    }

    /// Folds both halves into one word, in a way that neither can hide in.
    pub fn wide(&mut self, value: u128) {
        self.push((value as u64) ^ ((value >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    }

    pub fn float(&mut self, bits: u64, is_nan: bool) {
        self.nans |= u64::from(is_nan) << self.len;
        self.push(bits);
    }
}
