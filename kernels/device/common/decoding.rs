//! What the host tells a language model's kernels.

#![allow(dead_code)]

/// So many neighbouring weights of a row share one scale, at 8 bits or at 4.
pub const WEIGHTS_A_SCALE: usize = 32;
/// In `decoder`, a thread takes so many neighbouring weights at a time.
pub const PIECE: usize = 8;
/// In `decoder::matrix_vector`, so many neighbouring lanes share a row.
pub const LANES_A_ROW: u32 = 8;
/// In a fused product, a group of threads takes so many rows together.
pub const ROWS: usize = 8;
/// The most threads in one of its blocks.
pub const PRODUCT_THREADS: u32 = 256;
/// The most threads in a block of `cached::attend`,
pub const ATTEND_THREADS: u32 = 512;
/// and the fewest keys that are worth another such block.
pub const KEYS_A_PART: u32 = 256;
/// The quads in the largest head. Each has a partial result for each part,
pub const MOST_QUADS: u32 = 32;
/// which is so many numbers.
pub const PARTIAL_NUMBERS: usize = 6;

// ANCHOR: projection
/// A matrix times one vector, and how the threads share it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Projection {
    /// The matrix's rows.
    pub rows: u32,
    /// Its columns, which are whole loads of 16 bytes.
    pub columns: u32,
    /// A group of 2 to this power neighbouring threads shares `ROWS` rows. It is from 3 to 8.
    pub group_log: u32,
    /// For the RMS norm that comes first, if one does.
    pub epsilon: f32,
}
// ANCHOR_END: projection

impl Projection {
    /// The threads in a group. The compiler can see that it is a power of two, and so divides by shifting.
    #[inline(always)]
    pub fn group(self) -> u32 {
        1 << self.group_log
    }
}

// ANCHOR: layout
/// How one token's queries, keys and values lie: all its queries, then its keys, then its values.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Layout {
    /// The heads of queries.
    pub heads: u32,
    /// The heads of keys, and of values.
    pub key_heads: u32,
    /// The numbers in a head.
    pub size: u32,
}
// ANCHOR_END: layout

impl Layout {
    /// The numbers in all of a token's queries.
    #[inline(always)]
    pub fn query_width(self) -> usize {
        (self.heads * self.size) as usize
    }

    /// The numbers in all of its keys, which is a row of the cache.
    #[inline(always)]
    pub fn key_width(self) -> usize {
        (self.key_heads * self.size) as usize
    }

    /// The numbers in all three.
    #[inline(always)]
    pub fn width(self) -> usize {
        self.query_width() + 2 * self.key_width()
    }
}
