//! Bringing a matrix to shared memory, a tile at a time.
//!
//! A tile is stored as `[depth][position]`, where a position is a row of A or a column of B.

use super::quad::Quad;
use super::tiling::{Tiling, pitch};
use core::marker::PhantomData;
use cuda_std::thread;

// ANCHOR: loader
/// The most numbers of one tile that any tiling gives a thread. The compiler drops unused ones.
pub const MOST: usize = 16;

/// One thread's part in loading the tiles of one matrix.
///
/// On each turn it moves a piece of `WIDTH` numbers, 1 or 4, that are neighbours in the matrix.
/// `ALONG_K` says that those neighbours run along k, as they do in A.
pub struct Loader<T, const ALONG_K: bool, const WIDTH: usize> {
    /// For each turn, the address of this thread's piece of the first tile.
    sources: [*const f32; MOST],
    /// The distance in the matrix from one tile to the next.
    stride: usize,
    /// The distance in the matrix from the first tile to the latest one fetched.
    walked: usize,
    /// How many positions a tile has.
    positions: usize,
    /// The first tile starts this far before k = 0, so that no later one is cut short.
    early: usize,
    /// Takes no room. Rust wants every type parameter to appear in some field.
    tiling: PhantomData<T>,
}
// ANCHOR_END: loader

impl<T: Tiling, const ALONG_K: bool, const WIDTH: usize> Loader<T, ALONG_K, WIDTH> {
    // ANCHOR: new
    /// For tiles that take so many `positions`, from `first` on, of the `len` that the matrix has.
    #[inline(always)]
    pub fn new(matrix: *const f32, first: usize, positions: usize, len: usize, k: usize) -> Self {
        // The distance in the matrix from one position to the next, and from one depth to the next.
        let per_position = if ALONG_K { k } else { 1 };
        let per_depth = if ALONG_K { 1 } else { len };
        // For the edges: how early to start, and the last position at which a piece can begin.
        let early = k.next_multiple_of(T::DEPTH) - k;
        let last = if ALONG_K { len - 1 } else { len - WIDTH };

        let mut sources = [matrix; MOST];
        for turn in 0..Self::turns(positions) {
            let (depth, position) = Self::piece_at(positions, turn);
            // Past the edge, repeat the last position. What is made from it is never stored.
            let in_matrix = (first + position).min(last);
            let offset = in_matrix * per_position + depth * per_depth;
            sources[turn] = matrix.wrapping_add(offset).wrapping_sub(early * per_depth);
        }
        let stride = T::DEPTH * per_depth;
        Self { sources, stride, walked: 0, positions, early, tiling: PhantomData }
    }
    // ANCHOR_END: new

    // ANCHOR: skip
    /// Makes tile number `tiles` the first. Only tile 0 starts early.
    #[inline(always)]
    pub fn skip(&mut self, tiles: usize) {
        self.walked = tiles * self.stride;
        if tiles > 0 {
            self.early = 0;
        }
    }
    // ANCHOR_END: skip

    // ANCHOR: piece_at
    /// How many turns the block's threads need to move a whole tile.
    #[inline(always)]
    fn turns(positions: usize) -> usize {
        positions * T::DEPTH / T::THREADS / WIDTH
    }

    /// The depth and position in the tile at which this thread's piece starts, on this turn.
    #[inline(always)]
    fn piece_at(positions: usize, turn: usize) -> (usize, usize) {
        let thread = thread::thread_idx_x() as usize;
        // Look at the tile as it lies in the matrix. Neighbouring threads share one of its rows.
        let row_length = if ALONG_K { T::DEPTH } else { positions };
        let threads_per_row = row_length / WIDTH;
        let rows_per_turn = T::THREADS / threads_per_row;
        let column = thread % threads_per_row * WIDTH;
        let row = thread / threads_per_row + turn * rows_per_turn;
        if ALONG_K { (column, row) } else { (row, column) }
    }
    // ANCHOR_END: piece_at

    // ANCHOR: fetch_both
    /// This thread's numbers of the first tile. Before k = 0 they are zeros, which add nothing.
    ///
    /// # Safety
    /// The matrix must have the size that `new` was given. If `WIDTH` is 4, each of its rows must
    /// start at a multiple of 16 bytes.
    #[inline(always)]
    pub unsafe fn fetch_first(&self) -> [f32; MOST] {
        unsafe { self.fetch(self.early) }
    }

    /// This thread's numbers of the next tile.
    ///
    /// # Safety
    /// As for `fetch_first`, and the matrix must have another tile.
    #[inline(always)]
    pub unsafe fn fetch_next(&mut self) -> [f32; MOST] {
        self.walked += self.stride;
        unsafe { self.fetch(0) }
    }
    // ANCHOR_END: fetch_both

    /// A copy that stays where this one is now.
    #[inline(always)]
    pub fn scout(&self) -> Self {
        Self { tiling: PhantomData, ..*self }
    }

    /// Asks the L2 cache for this thread's pieces of the tile that is so many `tiles` further on.
    #[inline(always)]
    pub fn prefetch(&self, tiles: u32) {
        let distance = self.walked + tiles as usize * self.stride;
        for turn in 0..Self::turns(self.positions) {
            kernel_support::prefetch(self.sources[turn].wrapping_add(distance));
        }
    }

    // ANCHOR: fetch
    /// Loads this thread's pieces from global memory. Those before `first_depth` stay zero.
    ///
    /// # Safety
    /// The others must lie inside the matrix, and be aligned if they are quads.
    #[inline(always)]
    unsafe fn fetch(&self, first_depth: usize) -> [f32; MOST] {
        let mut numbers = [0.0; MOST];
        for turn in 0..Self::turns(self.positions) {
            let source = self.sources[turn].wrapping_add(self.walked);
            let (depth, _) = Self::piece_at(self.positions, turn);
            let exists = depth >= first_depth;
            if exists && WIDTH == 4 {
                let Quad(four) = unsafe { *source.cast::<Quad<f32>>() };
                for i in 0..4 {
                    numbers[4 * turn + i] = four[i];
                }
            } else if exists {
                numbers[turn] = unsafe { *source };
            }
        }
        numbers
    }
    // ANCHOR_END: fetch

    // ANCHOR: stash
    /// Stores the `numbers` that this thread fetched at their places in `tile`, in shared memory.
    ///
    /// # Safety
    /// `tile` must have room for a tile, and start at a multiple of 16 bytes. No thread may still
    /// be reading it.
    #[inline(always)]
    pub unsafe fn stash(&self, numbers: [f32; MOST], tile: *mut f32) {
        let pitch = pitch(self.positions);
        for turn in 0..Self::turns(self.positions) {
            let (depth, position) = Self::piece_at(self.positions, turn);
            let place = unsafe { tile.add(depth * pitch + position) };
            if WIDTH == 4 && !ALONG_K {
                // Four positions at one depth are neighbours in the tile too, and go in together.
                let mut four = [0.0; 4];
                for i in 0..4 {
                    four[i] = numbers[4 * turn + i];
                }
                unsafe { *place.cast::<Quad<f32>>() = Quad(four) };
            } else {
                // Each number belongs to another depth, so they go in one at a time.
                for i in 0..WIDTH {
                    unsafe { *place.add(i * pitch) = numbers[WIDTH * turn + i] };
                }
            }
        }
    }
    // ANCHOR_END: stash
}

/// What the main loop asks of B's loader, so that a convolution can bring its own. Each method is as
/// [`Loader`]'s of that name.
#[allow(clippy::missing_safety_doc, missing_docs)]
pub trait Feed {
    unsafe fn fetch_first(&self) -> [f32; MOST];
    unsafe fn fetch_next(&mut self) -> [f32; MOST];
    unsafe fn stash(&self, numbers: [f32; MOST], tile: *mut f32);
    fn scout(&self) -> Self;
    fn prefetch(&self, tiles: u32);
}

impl<T: Tiling, const ALONG_K: bool, const WIDTH: usize> Feed for Loader<T, ALONG_K, WIDTH> {
    #[inline(always)]
    unsafe fn fetch_first(&self) -> [f32; MOST] {
        unsafe { Loader::fetch_first(self) }
    }

    #[inline(always)]
    unsafe fn fetch_next(&mut self) -> [f32; MOST] {
        unsafe { Loader::fetch_next(self) }
    }

    #[inline(always)]
    unsafe fn stash(&self, numbers: [f32; MOST], tile: *mut f32) {
        unsafe { Loader::stash(self, numbers, tile) }
    }

    #[inline(always)]
    fn scout(&self) -> Self {
        Loader::scout(self)
    }

    #[inline(always)]
    fn prefetch(&self, tiles: u32) {
        Loader::prefetch(self, tiles)
    }
}
