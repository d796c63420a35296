//! Many numbers to few.

use crate::{at_most, filling};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Error, LaunchConfig, Result, Stream};
use kernels::shapes::{HISTOGRAM_THREADS, SUM_THREADS};

/// One block does the work of so many sooner than a second launch could add theirs up.
const FEW_BLOCKS: usize = 4;

/// Adds up a buffer on the device, in `f64`. Only the total is copied to the host.
pub fn sum(stream: &Stream, input: &impl DeviceSlice<f32>) -> Result<f64> {
    let (mut summer, mut total) = (Summer::new(stream)?, stream.alloc(1)?);
    summer.sum_into(input, &mut total)?;
    Ok(stream.clone_dtoh(&total)?[0])
}

/// The workspace of [`sum`], for those who sum many times: one `f64` for each block.
pub struct Summer {
    stream: Stream,
    sums: Buffer<f64>,
}

impl Summer {
    /// Makes the workspace, which serves for any length.
    pub fn new(stream: &Stream) -> Result<Self> {
        let blocks = filling(stream, usize::MAX, SUM_THREADS).grid_dim.x;
        Ok(Self { stream: stream.clone(), sums: stream.alloc(blocks as usize)? })
    }

    /// Leaves the sum in `total`, a buffer of one number.
    pub fn sum_into(
        &mut self,
        input: &impl DeviceSlice<f32>,
        total: &mut impl DeviceSliceMut<f64>,
    ) -> Result<()> {
        holds("a sum", total.as_view().len(), 1)?;
        // A block takes 4,096 numbers at a time, so a short list has work for only a few.
        let blocks = input.as_view().len().div_ceil(4096).min(self.sums.len());
        let one = LaunchConfig::new(1, SUM_THREADS);
        // SAFETY: the blocks have `SUM_THREADS` threads, and there is one sum for each.
        unsafe {
            if blocks <= FEW_BLOCKS {
                return kernels::reduce::block_sums(&self.stream, one, input, total);
            }
            let config = LaunchConfig::new(blocks as u32, SUM_THREADS);
            let mut sums = self.sums.slice_mut(0..blocks)?;
            kernels::reduce::block_sums(&self.stream, config, input, &mut sums)?;
            kernels::reduce::grand_total(&self.stream, one, &sums, total)
        }
    }
}

/// Counts how often each byte occurs. `counts` holds 256 numbers, and is cleared first.
pub fn histogram_into(
    stream: &Stream,
    bytes: &impl DeviceSlice<u8>,
    counts: &mut impl DeviceSliceMut<u32>,
) -> Result<()> {
    holds("a histogram", counts.as_view().len(), 256)?;
    let len = at_most("a histogram", bytes.as_view().len(), u32::MAX as usize)?;
    stream.memset_zeros(counts)?;
    let config = filling(stream, len.div_ceil(16), HISTOGRAM_THREADS);
    // SAFETY: the blocks have `HISTOGRAM_THREADS` threads.
    unsafe { kernels::histogram::tuned(stream, config, bytes, counts) }
}

fn holds(what: &str, found: usize, wanted: usize) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    Err(Error::Shape(format!("{what} needs an output of {wanted}, but the buffer has {found}")))
}
