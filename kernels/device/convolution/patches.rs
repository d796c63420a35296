//! Bringing tiles of the matrix of patches to shared memory, straight from the images.
//!
//! Each thread keeps to one column of that matrix, which is one output pixel. Where a patch's numbers
//! lie, counted from its corner, is the same for every pixel, so a table has it worked out beforehand.

use super::layer::Layer;
use super::matmul::loader::{Feed, MOST};
use super::matmul::quad::Quad;
use super::matmul::tiling::{Tiling, pitch};
use core::marker::PhantomData;
use cuda_std::thread;

// ANCHOR: bits
/// The bit of a depth that only fills out the first tile. It is outside for every pixel.
pub const FILLER: u32 = 1 << 31;

/// A bit for a tap's row of the window. There are none without padding, since then no tap is outside.
#[inline(always)]
pub fn row_bit(layer: &Layer, down: u32) -> u32 {
    if layer.is_padded() { 1 << down } else { 0 }
}

/// The bits for the window's columns come after those for its rows.
#[inline(always)]
pub fn column_bit(layer: &Layer, across: u32) -> u32 {
    row_bit(layer, layer.down.taps + across)
}
// ANCHOR_END: bits

// ANCHOR: patches
/// One thread's part in loading the tiles of patches.
pub struct Patches<T> {
    /// Where this thread's patch starts. That may be in the padding.
    corner: *const f32,
    /// The bits of those rows and columns of its window that are in the padding.
    outside: u32,
    /// This thread's first entries of the table, for the latest tile fetched.
    table: *const Quad<u32>,
    /// Takes no room. Rust wants every type parameter to appear in some field.
    tiling: PhantomData<T>,
}
// ANCHOR_END: patches

impl<T: Tiling> Patches<T> {
    // ANCHOR: new
    /// How many of a tile's depths each thread loads.
    const DEPTHS: usize = T::DEPTH * T::COLUMNS / T::THREADS;
    /// A quad of the table holds the offset and the bits of two depths.
    const PAIR: usize = 2;

    /// This thread's first depth, and its column, in a tile.
    #[inline(always)]
    fn place() -> (usize, usize) {
        let thread = thread::thread_idx_x() as usize;
        (thread / T::COLUMNS * Self::DEPTHS, thread % T::COLUMNS)
    }

    /// For the tiles of one `group` that start at column `left`, from `first_step` on.
    #[inline(always)]
    pub fn new(
        x: *const f32,
        table: *const u32,
        layer: &Layer,
        group: u32,
        left: usize,
        first_step: usize,
    ) -> Self {
        let (first_depth, tile_column) = Self::place();
        // Past the edge, repeat the last column. What is made from it is never stored.
        let columns = layer.batch * layer.output_pixels();
        let own_column = ((left + tile_column) as u32).min(columns - 1);
        let image = own_column / layer.output_pixels();
        let (row, column) = layer.place_of(own_column % layer.output_pixels());

        let mut outside = FILLER;
        for down in 0..layer.down.taps {
            if layer.down.source(row, down).is_none() {
                outside |= row_bit(layer, down);
            }
        }
        for across in 0..layer.across.taps {
            if layer.across.source(column, across).is_none() {
                outside |= column_bit(layer, across);
            }
        }

        let first_plane = (image * layer.groups + group) * layer.inputs;
        let corner_row = (row * layer.down.stride) as isize - layer.down.pad_before as isize;
        let corner_column =
            (column * layer.across.stride) as isize - layer.across.pad_before as isize;
        let plane = x.wrapping_add(first_plane as usize * layer.input_pixels() as usize);
        let corner =
            plane.wrapping_offset(corner_row * layer.across.input as isize + corner_column);
        let first_pair = (first_step * T::DEPTH + first_depth) / Self::PAIR;
        let table = table.cast::<Quad<u32>>().wrapping_add(first_pair);
        Self { corner, outside, table, tiling: PhantomData }
    }
    // ANCHOR_END: new
}

impl<T: Tiling> Feed for Patches<T> {
    // ANCHOR: fetch
    #[inline(always)]
    unsafe fn fetch_first(&self) -> [f32; MOST] {
        let mut numbers = [0.0; MOST];
        for pair in 0..Self::DEPTHS / Self::PAIR {
            let Quad(entries) = unsafe { *self.table.add(pair) };
            for i in 0..Self::PAIR {
                let offset = entries[2 * i];
                let bits = entries[2 * i + 1];
                // One test does for all four edges.
                if bits & self.outside == 0 {
                    let source = self.corner.wrapping_add(offset as usize);
                    numbers[Self::PAIR * pair + i] = unsafe { *source };
                }
            }
        }
        numbers
    }
    // ANCHOR_END: fetch

    #[inline(always)]
    unsafe fn fetch_next(&mut self) -> [f32; MOST] {
        self.table = self.table.wrapping_add(T::DEPTH / Self::PAIR);
        unsafe { self.fetch_first() }
    }

    #[inline(always)]
    unsafe fn stash(&self, numbers: [f32; MOST], tile: *mut f32) {
        let (first_depth, column) = Self::place();
        for i in 0..Self::DEPTHS {
            unsafe { *tile.add((first_depth + i) * pitch(T::COLUMNS) + column) = numbers[i] };
        }
    }

    #[inline(always)]
    fn scout(&self) -> Self {
        Self { tiling: PhantomData, ..*self }
    }

    /// Large and small tiles ask for nothing ahead.
    #[inline(always)]
    fn prefetch(&self, _tiles: u32) {}
}
