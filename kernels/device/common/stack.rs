//! What the host tells the kernel for a stack of products.

/// Products of one shape, in a stack that has two axes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Products {
    /// The length of each axis of the stack.
    pub sides: [u32; 2],
    /// How many matrices of A one step along each axis moves. A stride of 0 is broadcasting.
    pub a_strides: [u32; 2],
    /// The same, for B.
    pub b_strides: [u32; 2],
    /// The rows of each C.
    pub m: u32,
    /// The columns of each C.
    pub n: u32,
    /// The length of each sum.
    pub k: u32,
}
