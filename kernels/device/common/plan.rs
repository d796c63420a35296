//! What the array library tells an element-wise kernel.

/// The most dimensions that an array may have.
pub const AXES: usize = 4;
/// How many elements each thread does.
pub const EACH: usize = 4;

// ANCHOR: kinds
/// Every input is contiguous, and starts at a multiple of `EACH`.
pub const CONTIGUOUS: u32 = 1;
/// The rows are whole quads. In each input they are aligned quads too, or one number stretched.
pub const IN_QUADS: u32 = 2;
// ANCHOR_END: kinds

// ANCHOR: plan
/// The result's shape, and how to find each input's element for a place in it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan {
    /// The result's shape, with leading 1s if it has fewer than `AXES` axes.
    pub shape: [u32; AXES],
    /// How many elements the result has.
    pub len: u32,
    /// `CONTIGUOUS` ("dense") or `IN_QUADS` if the inputs can be read a quad at a time. Otherwise 0.
    pub is_dense: u32,
    /// For each input, where its first element is in its buffer.
    pub starts: [u32; 2],
    /// For each input, its stride along each axis. A stride of 0 is broadcasting.
    pub strides: [[u32; AXES]; 2],
    /// For a kernel to use as it likes, such as the 5 of `&x * 5.0`.
    pub constants: [f32; 2],
}
// ANCHOR_END: plan
