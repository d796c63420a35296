//! A block's shape, its barrier and its sums.

use super::During;
use super::number::Number;
use super::place::{Steps, thread_idx};
use crate::warp::{self, ALL_LANES};
use core::hint::assert_unchecked;
use core::marker::PhantomData;

const LANES: usize = warp::SIZE as usize;

/// Shared memory for one number from each warp.
pub type WarpWords = [u64; 32];

/// The block that this thread is in. A kernel takes at most one.
///
/// Its contract: blocks of exactly `X`×`Y` threads.
pub struct Block<'launch, const X: usize, const Y: usize = 1> {
    warp_words: *mut WarpWords,
    /// How many tiles and bins the kernel has.
    shared_parts: usize,
    during: During<'launch>,
}

/// Shared memory that is ready for a barrier, or a tuple of such: what [`Block::sync`] takes.
///
/// # Safety
/// It must own `PARTS` of the kernel's tiles and bins, and give each its one next state.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot go through a barrier",
    note = "a `Tile` must be filled first, with `block.fill`. Give `sync` the tile itself, and not a reference"
)]
pub unsafe trait Crossing {
    /// What it has become on the other side.
    type After;

    #[doc(hidden)]
    const PARTS: usize = 1;

    /// # Safety
    /// Every thread of the block must have brought the same to a barrier.
    #[doc(hidden)]
    unsafe fn cross(self) -> Self::After;
}

macro_rules! tuples {
    ($(($($part:ident $field:tt),*);)*) => {$(
        // SAFETY: it owns what its parts own.
        unsafe impl<$($part: Crossing),*> Crossing for ($($part),*) {
            type After = ($($part::After),*);

            const PARTS: usize = 0 $(+ $part::PARTS)*;

            #[inline(always)]
            unsafe fn cross(self) -> Self::After {
                unsafe { ($(self.$field.cross()),*) }
            }
        }
    )*};
}
tuples! {
    (A 0, B 1);
    (A 0, B 1, C 2);
    (A 0, B 1, C 2, D 3);
}

// ANCHOR: count_votes
/// A barrier that counts the threads which arrive with a true `vote`. It waits for no thread that has
/// ended, and threads may reach it from different lines.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
fn count_votes(vote: bool) -> usize {
    let count: u32;
    // Inside this crate, `ptx!` is short for `unsafe { asm!(…) }`.
    ptx!(
        "{{ .reg .pred vote; setp.ne.u32 vote, {}, 0; barrier.red.popc.u32 {}, 0, vote; }}",
        in(reg32) u32::from(vote),
        out(reg32) count,
    );
    count as usize
}
// ANCHOR_END: count_votes

impl<const X: usize, const Y: usize> Block<'_, X, Y> {
    /// How many threads a block has.
    pub const THREADS: usize = X * Y;

    /// # Safety
    /// The block must be `X`×`Y`, and have no other `Block`. `warp_words` must be shared memory.
    #[inline(always)]
    pub(super) unsafe fn new(warp_words: *mut WarpWords, shared_parts: usize) -> Self {
        Self { warp_words, shared_parts, during: PhantomData }
    }

    /// This thread's place across its block.
    #[inline(always)]
    pub fn x(&self) -> usize {
        let x = thread_idx().x;
        // SAFETY: the contract. Knowing it, the compiler need not check indices into a tile.
        unsafe { assert_unchecked(x < X) };
        x
    }

    /// This thread's place down its block.
    #[inline(always)]
    pub fn y(&self) -> usize {
        let y = thread_idx().y;
        // SAFETY: as for `x`.
        unsafe { assert_unchecked(y < Y) };
        y
    }

    /// This thread's number in its block, counting row after row.
    #[inline(always)]
    pub fn thread(&self) -> usize {
        self.y() * X + self.x()
    }

    /// This thread's share of `0..len`, when the block's threads take turns.
    #[inline(always)]
    pub fn stride(&self, len: usize) -> impl Iterator<Item = usize> + use<X, Y> {
        Steps { first: self.thread(), step: Self::THREADS, end: len }
    }

    /// This thread's share of a tile, as rows and columns. The count of turns is a constant, so that
    /// a loop over them unrolls.
    #[inline(always)]
    pub(super) fn cells<const ROWS: usize, const COLUMNS: usize>(
        &self,
    ) -> impl Iterator<Item = (usize, usize)> + use<X, Y, ROWS, COLUMNS> {
        let (x, y) = (self.x(), self.y());
        let turns = 0..(ROWS * COLUMNS).div_ceil(X * Y);
        turns.filter_map(move |turn| {
            let cell = (turn * Y + y) * X + x;
            // The first is a case of the second, spelt out for the optimiser.
            let (row, column) =
                if COLUMNS == X { (turn * Y + y, x) } else { (cell / COLUMNS, cell % COLUMNS) };
            if row < ROWS { Some((row, column)) } else { None }
        })
    }

    // ANCHOR: roll_call
    /// A barrier that panics unless every thread of the block has come to one.
    #[inline(always)]
    #[track_caller]
    pub(super) fn roll_call(&self) {
        let present = count_votes(true);
        assert!(present == Self::THREADS, "not every thread of the block reached this barrier");
    }
    // ANCHOR_END: roll_call

    // ANCHOR: sync
    /// The barrier. It takes all the kernel's shared memory, as a tuple if there are several parts, and
    /// gives each part back in its next state.
    ///
    /// It panics if a part is left out, or if some thread of the block does not come.
    #[inline(always)]
    #[track_caller]
    pub fn sync<Parts: Crossing>(&self, parts: Parts) -> Parts::After {
        assert!(Parts::PARTS == self.shared_parts, "`sync` must be given all the shared memory");
        self.roll_call();
        // SAFETY: every thread has moved every part on at each `sync` so far, so all are in step.
        unsafe { parts.cross() }
    }
    // ANCHOR_END: sync

    /// Gives every thread the sum of all the threads' values. Whole numbers wrap.
    ///
    /// The block must be whole warps. It panics if some thread of the block does not come.
    #[inline(always)]
    #[track_caller]
    pub fn sum<T: Number>(&self, value: T) -> T {
        self.reduce(value, T::plus)
    }

    /// As [`sum`](Self::sum), for the largest value. A NaN is passed over.
    #[inline(always)]
    #[track_caller]
    pub fn max<T: Number>(&self, value: T) -> T {
        self.reduce(value, T::larger)
    }

    /// As [`max`](Self::max), for the smallest.
    #[inline(always)]
    #[track_caller]
    pub fn min<T: Number>(&self, value: T) -> T {
        self.reduce(value, T::smaller)
    }

    #[inline(always)]
    #[track_caller]
    fn reduce<T: Number>(&self, mut value: T, combine: impl Fn(T, T) -> T) -> T {
        const {
            assert!(
                Self::THREADS.is_multiple_of(LANES),
                "to reduce, a block must be whole warps of 32"
            )
        };
        // A thread in `sync` must not take this for its own barrier, so vote the other way first.
        if self.shared_parts > 0 {
            let in_sync = count_votes(false);
            assert!(in_sync == 0, "some threads of the block went to another kind of barrier");
        }
        // After this every lane is here, and has finished reading the last reduction's words.
        self.roll_call();

        for bits in [16, 8, 4, 2, 1] {
            // SAFETY: all 32 lanes are here.
            let others = unsafe { warp::shuffle_xor(ALL_LANES, value, bits) };
            value = combine(value, others);
        }
        if self.thread().is_multiple_of(LANES) {
            // SAFETY: one lane of each warp writes that warp's word.
            unsafe { (*self.warp_words)[self.thread() / LANES] = value.to_word() };
        }
        self.roll_call();

        // SAFETY: every warp has written its word, and none will again before a roll call.
        let of_warp = |warp: usize| T::from_word(unsafe { (*self.warp_words)[warp] });
        let mut total = of_warp(0);
        for warp in 1..Self::THREADS / LANES {
            total = combine(total, of_warp(warp));
        }
        total
    }
}
