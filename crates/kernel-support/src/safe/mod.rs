//! Kernels with no `unsafe`.
//!
//! A `#[kernel]` that is not an `unsafe fn` takes only these parameters. Their types are its
//! *contract*, which every launch is checked against before it is queued.
//!
//! | parameter | is |
//! |---|---|
//! | a number, or a struct of numbers | a value |
//! | `&[T]`, [`Matrix`] | an input |
//! | `&[AtomicU32]` and the like | numbers that any thread may change |
//! | [`PerThread`], [`GridStride`], [`PerBlock`] | an output that is a list |
//! | [`PerCell`], [`PerRow`], [`PerTile`] | an output that is a matrix |
//! | [`Block`] | the block's shape, its barrier and its sums |
//! | [`Tile`], [`Bins`] | shared memory |
//!
//! `#[kernel(requires(a.len() == b.len(), c.rows() == 3))]` adds sizes that must be equal.
//!
//! `docs/safe-kernels.md` argues that each type is sound, and says what is not promised.

#![warn(missing_docs)]

mod bins;
mod block;
#[doc(hidden)]
pub mod entry;
mod lists;
mod matrices;
mod matrix;
mod number;
mod place;
mod slot;
mod tile;

pub use bins::{Bins, Counts};
pub use block::{Block, Crossing};
pub use lists::{GridStride, PerBlock, PerThread};
pub use matrices::{PerCell, PerRow, PerTile};
pub use matrix::Matrix;
pub use number::Number;
pub use place::grid_stride;
pub use slot::{Slot, Update, WriteOnly};
pub use tile::{Filled, Ready, Tile};

/// A field of this type ties its owner to one launch. A raw pointer beside it ties it to one thread.
type During<'launch> = core::marker::PhantomData<&'launch ()>;
