//! A launch that suits each safe kernel. A shape is rows and then columns.

#![forbid(unsafe_code)]

use gpu::{Buffer, LaunchConfig, Result, Stream};
use kernels::{safe_blocks, safe_blur, safe_lists};

/// A matrix's rows and columns.
pub type Shape = (usize, usize);

// ANCHOR: blocks
/// How many blocks cover `len` elements, `each` to a block. A grid may not be empty, and one that is
/// too large is refused.
pub fn blocks(len: usize, each: usize) -> u32 {
    u32::try_from(len.div_ceil(each).max(1)).unwrap_or(u32::MAX)
}
// ANCHOR_END: blocks

/// Adds two lists.
pub fn add(
    stream: &Stream,
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    sums: &mut Buffer<f32>,
) -> Result<()> {
    let config = LaunchConfig::new(blocks(sums.len(), 256), 256);
    safe_lists::add(stream, config, a, b, sums)
}

/// Blurs a picture once.
pub fn blur(
    stream: &Stream,
    input: &Buffer<u32>,
    output: &mut Buffer<u32>,
    shape: Shape,
) -> Result<()> {
    // ANCHOR: blur
    let (rows, columns) = shape;
    let config = LaunchConfig::new((blocks(columns, 32), blocks(rows, 8)), (32, 8));
    safe_blur::blur(stream, config, (input, shape), (output, shape))
    // ANCHOR_END: blur
}

/// Adds up each row.
pub fn row_sums(
    stream: &Stream,
    input: &Buffer<f32>,
    sums: &mut Buffer<f32>,
    shape: Shape,
) -> Result<()> {
    // ANCHOR: row_sums
    let (rows, _) = shape;
    let config = LaunchConfig::new(blocks(rows, 1), 256);
    safe_blocks::row_sums(stream, config, (input, shape), sums)
    // ANCHOR_END: row_sums
}

/// Turns the rows of an input of this shape into columns.
pub fn transpose(
    stream: &Stream,
    input: &Buffer<f32>,
    output: &mut Buffer<f32>,
    shape: Shape,
) -> Result<()> {
    // ANCHOR: transpose
    let (rows, columns) = shape;
    // The grid covers the output, whose rows are `rows` long.
    let config = LaunchConfig::new((blocks(rows, 32), blocks(columns, 32)), (32, 8));
    safe_blocks::transpose(stream, config, (input, shape), (output, (columns, rows)))
    // ANCHOR_END: transpose
}

/// C = A·B, where A is m×k and B is k×n.
pub fn product(
    stream: &Stream,
    a: &Buffer<f32>,
    b: &Buffer<f32>,
    c: &mut Buffer<f32>,
    [m, k, n]: [usize; 3],
) -> Result<()> {
    // ANCHOR: product
    let config = LaunchConfig::new((blocks(n, 32), blocks(m, 32)), (32, 32));
    safe_blocks::product(stream, config, (a, (m, k)), (b, (k, n)), (c, (m, n)))
    // ANCHOR_END: product
}

/// Counts how often each byte occurs.
pub fn histogram(stream: &Stream, bytes: &Buffer<u8>, counts: &mut Buffer<u32>) -> Result<()> {
    // ANCHOR: histogram
    stream.memset_zeros(counts)?; // the kernel only adds, so start from zero
    let config = ops::filling(stream, bytes.len(), 256);
    safe_blocks::histogram(stream, config, bytes, counts)
    // ANCHOR_END: histogram
}
