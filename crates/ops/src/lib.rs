//! The course's tuned kernels behind safe functions, which check shapes and choose the launch.
//!
//! A function whose name ends in `_into` queues its work and returns. Some shapes take a workspace
//! from the stream's pool meanwhile, which each function states.

#![warn(missing_docs)]

mod axis;
mod cublas;
mod elementwise;
mod gram;
mod matmul;
mod pairs;
mod plan;
mod reduce;
mod repack;
mod scan;
mod shape;
mod sort;
mod stacked;
mod tensor;
mod tensor_plan;
mod thin;
mod transpose;
mod wgmma;
mod workspace;

pub use axis::sum_axis_into;
pub use cublas::{Cublas, Input as CublasInput};
pub use elementwise::{add_into, fill_uniform, random_uniform};
pub use gram::{gram_into, symmetric_into};
pub use half::{bf16, f16};
pub use kernels::uniform::uniform;
pub use matmul::{matmul, matmul_into};
pub use pairs::sort_pairs;
pub use plan::{Kernel, Plan};
pub use reduce::{Summer, histogram_into, sum};
pub use repack::{Stack, transpose_stack_into};
pub use scan::{Scanner, exclusive_scan};
pub use shape::Shape;
pub use sort::{Sorter, sort};
pub use stacked::matmul_stack_into;
pub use tensor::TensorKernel;
pub use tensor_plan::{TensorPlan, matmul_bf16_into, matmul_to_bf16_into};
pub use transpose::transpose_into;

use gpu::{Error, LaunchConfig, Result, Stream, View};

// ANCHOR: filling
/// Enough blocks to fill the device, and no more than `len` elements need. For a grid-stride loop.
pub fn filling(stream: &Stream, len: usize, block: u32) -> LaunchConfig {
    let device = stream.device().properties();
    let enough = device.multiprocessors * device.max_threads_per_multiprocessor.div_ceil(block);
    LaunchConfig::new(len.div_ceil(block as usize).clamp(1, enough as usize) as u32, block)
}
// ANCHOR_END: filling

/// A block of `threads` for each `per_block` of `len` elements, and at least one. A grid that is too
/// large is refused when it is launched.
pub fn covering(len: usize, per_block: usize, threads: u32) -> LaunchConfig {
    LaunchConfig::new(u32::try_from(len.div_ceil(per_block).max(1)).unwrap_or(u32::MAX), threads)
}

/// A thread for each of `len` elements, in blocks of 256.
pub fn each(len: usize) -> LaunchConfig {
    covering(len, 256, 256)
}

fn multiprocessors(stream: &Stream) -> usize {
    stream.device().properties().multiprocessors as usize
}

/// Whether they all start where a quad can.
fn is_aligned<T>(views: &[View<T>]) -> bool {
    views.iter().all(|view| view.device_ptr().is_multiple_of(16))
}

fn same_length(operation: &str, lengths: &[usize]) -> Result<usize> {
    if lengths.iter().all(|len| *len == lengths[0]) {
        return Ok(lengths[0]);
    }
    Err(Error::Shape(format!("{operation} needs buffers of one length, but they have {lengths:?}")))
}

fn at_most(what: &str, len: usize, limit: usize) -> Result<usize> {
    if len <= limit {
        return Ok(len);
    }
    Err(Error::Shape(format!("{what} takes at most {limit} elements, and was given {len}")))
}
