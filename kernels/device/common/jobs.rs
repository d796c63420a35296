//! What the host tells the kernels that fit themselves to a shape.

#![allow(dead_code)]

/// Where results go, and in what type. One kernel can then write a final answer or a partial sum.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Target {
    /// The address of the first number.
    pub address: u64,
    /// 2 for `bf16`, or 4 for `f32`.
    pub number_bytes: u64,
}

// ANCHOR: thin
/// A product of a matrix and a few vectors.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Thin {
    /// How many vectors there are, each `k` long.
    pub vectors: u32,
    /// How many results each vector gives.
    pub lines: u32,
    /// The length of each sum.
    pub k: u32,
    /// How much of k each row of blocks takes. It is a whole number of pieces.
    pub part_k: u32,
    /// A power of two: how many neighbouring threads read neighbouring pieces of the matrix.
    pub group: u32,
    /// 1 if the vectors are the columns of the result, and 0 if they are its rows.
    pub are_columns: u32,
}
// ANCHOR_END: thin

/// A sum along the middle axis of `before`×`axis`×`after` pieces, and how a block shares it out.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AxisSum {
    /// How many runs there are, each of `axis`×`after` pieces.
    pub before: u32,
    /// How many pieces go into each total.
    pub axis: u32,
    /// How many totals each run has.
    pub after: u32,
    /// How many neighbouring totals of one run a block takes.
    pub columns: u32,
    /// How many threads share each total.
    pub sharers: u32,
    /// How many runs a block takes.
    pub runs: u32,
    /// How much of the axis each row of blocks takes.
    pub part_len: u32,
    /// 1 if a piece's numbers all belong to one total, and 0 if each has its own.
    pub folds: u32,
    /// If there are several parts: the address of room for each one's sums, an `f64` for each number of a piece;
    pub partial_sums: u64,
    /// and that of a count for each block along x, which starts at 0.
    pub finished: u64,
}

/// A stack of matrices to transpose. Both sides count in elements, and may have gaps.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Transposition {
    /// The rows of each input matrix.
    pub rows: usize,
    /// The columns of each input matrix, which are neighbours in memory.
    pub columns: usize,
    /// From one row of an input matrix to the next.
    pub input_pitch: usize,
    /// From one row of an output matrix to the next.
    pub output_pitch: usize,
    /// The stack has two axes. This is the length of the inner one.
    pub inner_len: usize,
    /// The input's strides along the outer and the inner axis.
    pub input_strides: [usize; 2],
    /// The same, for the output.
    pub output_strides: [usize; 2],
    /// A tile is 2 to this power columns wide.
    pub width_bits: usize,
}

/// A product on Hopper's tensor cores.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct TensorProduct {
    /// The rows of C.
    pub m: u32,
    /// The columns of C.
    pub n: u32,
    /// The rows in a box of A: fewer than in a square box only if one box holds all of them.
    pub a_box_rows: u32,
    /// How many boxes cover k.
    pub steps: u32,
    /// How many of those each part takes. Each part has an m×n matrix of its own.
    pub steps_in_a_part: u32,
    /// How many parts there are.
    pub parts: u32,
    /// In the grouped order, clusters go down so many tiles before they move across.
    pub group_rows: u32,
    /// 1 if C has a tensor map, for which its rows must start at multiples of 16 bytes.
    pub has_c_map: u32,
}
