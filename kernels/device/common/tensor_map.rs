//! A type that a kernel and its host both use.

/// The driver's descriptor of a matrix, for Hopper's bulk copies. Only the driver knows its format.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct TensorMap(pub [u64; 16]);
