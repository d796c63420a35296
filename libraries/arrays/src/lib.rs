//! A small array library in the manner of ndarray and CuPy, whose numbers live on a device.
//!
//! Operations queue their work and return. Only [`ArrayBase::to_ndarray`], [`ArrayBase::sum`] and
//! their like bring anything back to the host.

#![warn(missing_docs)]

mod array;
mod generic;
mod softmax;
mod svd;

pub use array::{
    Array, ArrayBase, ArrayView, Binary, MOST_ELEMENTS, Unary, common_shape, save_npy,
};
pub use generic::{Numbers, standardise};
pub use softmax::softmax;
pub use svd::{Svd, truncated_svd};
