//! What the entry of a safe kernel makes its parameters with. Only `#[kernel]` calls any of it.
//!
//! The macro chooses a function by how a parameter's type is spelt. It learns everything else from
//! these traits, so a type that is renamed or shadowed cannot give a false contract.
//!
//! # Safety
//! Each function needs a launch that has met the kernel's contract.

#![allow(missing_docs, clippy::missing_safety_doc)]

use super::slot::Whole;
use super::{Bins, Block, GridStride, Matrix, PerBlock, PerCell, PerRow, PerThread, PerTile, Tile};
use super::{Update, WriteOnly};
use core::slice;
use kernel_abi::contract::{LONGEST_SIDE, Mode, Share};

pub use super::block::WarpWords;

/// A variable of the entry. Every parameter borrows it, and so none can be kept in a static.
pub struct Launch {}

/// The driver aligns every buffer to this.
const BUFFER_ALIGN: usize = 256;

/// Numbers, and structs and arrays of them. [`check_plain`] refuses the rest.
#[diagnostic::on_unimplemented(
    message = "a safe kernel cannot take `{Self}`",
    note = "its values and its buffers' elements must be numbers, or `Copy` structs of numbers"
)]
pub trait Plain: Copy + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Copy + Send + Sync + 'static> Plain for T {}

pub const fn check_plain<T: Plain>() {
    // An `Option` takes no more room than a `T` that has some invalid pattern of bits. An enum may
    // have used all those up, as `Option<&T>` has, so `kernel-builder` looks at the fields too.
    assert!(
        size_of::<Option<T>>() > size_of::<T>(),
        "in a safe kernel's parameter any bits must be valid: use numbers, and no bool, char, enum or reference"
    );
    assert!(size_of::<T>() > 0, "a safe kernel cannot take a type of no size");
    assert!(align_of::<T>() <= BUFFER_ALIGN, "a safe kernel cannot take a type aligned beyond 256");
}

#[inline(always)]
pub unsafe fn input<T: Plain>(_: &Launch, start: *const T, len: usize) -> &[T] {
    unsafe { slice::from_raw_parts(start, len) }
}

/// `kernel-builder` sees to it that `T` is an atomic number of the whole device.
#[inline(always)]
pub unsafe fn atomics<T: Sync>(_: &Launch, start: *const T, len: usize) -> &[T] {
    unsafe { slice::from_raw_parts(start, len) }
}

/// A matrix's rows or columns, unchanged. This shows the optimiser that the high bits are zero.
#[inline(always)]
pub fn side(side: usize) -> usize {
    side & LONGEST_SIDE
}

#[inline(always)]
pub unsafe fn matrix<T: Plain>(
    launch: &Launch,
    start: *const T,
    rows: usize,
    columns: usize,
) -> Matrix<'_, T> {
    unsafe { Matrix::new(input(launch, start, rows * columns), rows, columns) }
}

pub unsafe trait HasMode {
    const MODE: Mode;
}

unsafe impl HasMode for WriteOnly {
    const MODE: Mode = Mode::WriteOnly;
}

unsafe impl HasMode for Update {
    const MODE: Mode = Mode::Update;
}

/// An output, which is a matrix or a list.
pub unsafe trait Output<'launch, T, const IS_MATRIX: bool> {
    const SHARE: Share;
    const MODE: Mode;
    /// The rows and the columns of a tile.
    const TILE: [usize; 2] = [1, 1];

    unsafe fn receive(launch: &'launch Launch, start: *mut T, rows: usize, columns: usize) -> Self;
}

macro_rules! outputs {
    ($($output:ident<$($side:ident),*>, $is_matrix:literal $(, $tile:expr)?;)*) => {$(
        unsafe impl<'launch, T: Plain, $(const $side: usize,)* M: HasMode>
            Output<'launch, T, $is_matrix> for $output<'launch, T, $($side,)* M>
        {
            const SHARE: Share = Share::$output;
            const MODE: Mode = M::MODE;
            $(const TILE: [usize; 2] = $tile;)?

            #[inline(always)]
            unsafe fn receive(_: &Launch, start: *mut T, rows: usize, columns: usize) -> Self {
                Self(unsafe { Whole::new(start, rows, columns) })
            }
        }
    )*};
}
outputs! {
    PerThread<>, false;
    GridStride<>, false;
    PerBlock<>, false;
    PerCell<>, true;
    PerRow<>, true;
    PerTile<ROWS, COLUMNS>, true, checked_tile(ROWS, COLUMNS);
}

/// With sides no longer than this, the corner of a block's tile cannot wrap.
const LONGEST_TILE: usize = 1 << 16;

const fn checked_tile(rows: usize, columns: usize) -> [usize; 2] {
    assert!(rows > 0 && columns > 0, "a tile needs a row and a column");
    assert!(rows <= LONGEST_TILE && columns <= LONGEST_TILE, "a tile's side may be 65,536 at most");
    [rows, columns]
}

pub unsafe trait IsBlock<'launch> {
    const SHAPE: [usize; 2];

    unsafe fn receive(launch: &'launch Launch, words: *mut WarpWords, parts: usize) -> Self;
}

unsafe impl<'launch, const X: usize, const Y: usize> IsBlock<'launch> for Block<'launch, X, Y> {
    const SHAPE: [usize; 2] = {
        assert!(X * Y > 0 && X * Y <= 1024, "a block has from 1 to 1,024 threads");
        [X, Y]
    };

    #[inline(always)]
    unsafe fn receive(_: &Launch, words: *mut WarpWords, parts: usize) -> Self {
        unsafe { Self::new(words, parts) }
    }
}

/// A parameter that is in shared memory.
pub unsafe trait Shared<'launch> {
    type Storage;
    /// Fails to compile for a type that makes no sense.
    const CHECK: ();

    unsafe fn receive<const X: usize, const Y: usize>(
        launch: &'launch Launch,
        storage: *mut Self::Storage,
        block: &Block<X, Y>,
    ) -> Self;
}

unsafe impl<'launch, T: Plain, const ROWS: usize, const COLUMNS: usize, const PITCH: usize>
    Shared<'launch> for Tile<'launch, T, ROWS, COLUMNS, PITCH>
{
    type Storage = [[T; PITCH]; ROWS];
    const CHECK: () = {
        check_plain::<T>();
        checked_tile(ROWS, COLUMNS);
        assert!(PITCH >= COLUMNS, "a tile's pitch must be at least its number of columns");
    };

    #[inline(always)]
    unsafe fn receive<const X: usize, const Y: usize>(
        _: &Launch,
        storage: *mut Self::Storage,
        _: &Block<X, Y>,
    ) -> Self {
        unsafe { Self::new(storage) }
    }
}

unsafe impl<'launch, const LEN: usize> Shared<'launch> for Bins<'launch, LEN> {
    type Storage = [u32; LEN];
    const CHECK: () = assert!(LEN > 0, "there must be at least one bin");

    #[inline(always)]
    unsafe fn receive<const X: usize, const Y: usize>(
        _: &Launch,
        storage: *mut Self::Storage,
        block: &Block<X, Y>,
    ) -> Self {
        unsafe { Self::cleared(storage, block) }
    }
}
