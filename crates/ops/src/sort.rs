//! Sorting.

use crate::{at_most, covering, filling, multiprocessors, same_length};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, LaunchConfig, Result, Stream};
use kernels::radix;
use kernels::shapes::{
    DIGITS, HISTOGRAM_THREADS, RANKED_KEYS, SORT_PASSES, SORT_THREADS, SORT_TILE,
};

/// The blocks tell each other their counts in 30 bits.
pub(crate) const MOST_KEYS: usize = (1 << 30) - 1;

/// The keys in the order of [`f32::total_cmp`], in which −0 comes before 0, and a NaN at the end
/// that its sign says. There may be up to 2³⁰ − 1 of them.
pub fn sort(stream: &Stream, keys: &impl DeviceSlice<f32>) -> Result<Buffer<f32>> {
    let len = keys.as_view().len();
    let (mut sorter, mut sorted) = (Sorter::new(stream, len)?, stream.alloc(len)?);
    sorter.sort_into(keys, &mut sorted)?;
    Ok(sorted)
}

/// The workspace of [`sort`], for those who sort many times: about 1.13 times the keys' own size.
pub struct Sorter {
    stream: Stream,
    spare: Buffer<f32>,
    counts: Buffer<u32>,
    boards: Buffer<u32>,
}

/// A row to start from, a row for each tile, and a row that ends in the ticket counter.
pub(crate) fn board_len(keys: usize, tile: usize) -> usize {
    (keys.div_ceil(tile) + 2) * DIGITS
}

/// The launch that sorts by comparing every key with every other, if that is quicker than the passes:
/// up to `keys_each` keys for each multiprocessor.
pub(crate) fn by_counting(stream: &Stream, keys: usize, keys_each: usize) -> Option<LaunchConfig> {
    const WARPS: u32 = 4;
    let per_block = RANKED_KEYS * WARPS as usize;
    (keys <= keys_each * multiprocessors(stream)).then(|| covering(keys, per_block, 32 * WARPS))
}

impl Sorter {
    /// For lists of up to `capacity` keys.
    pub fn new(stream: &Stream, capacity: usize) -> Result<Self> {
        at_most("a sort", capacity, MOST_KEYS)?;
        Ok(Self {
            stream: stream.clone(),
            spare: stream.alloc_zeros(capacity)?,
            counts: stream.alloc(SORT_PASSES * DIGITS)?,
            boards: stream.alloc(SORT_PASSES * board_len(capacity, SORT_TILE))?,
        })
    }

    /// Queues a sort. The buffers must be equally long, and within the capacity.
    pub fn sort_into(
        &mut self,
        keys: &impl DeviceSlice<f32>,
        sorted: &mut impl DeviceSliceMut<f32>,
    ) -> Result<()> {
        let len = same_length("sort", &[keys.as_view().len(), sorted.as_view().len()])?;
        if at_most("this sorter", len, self.spare.len())? == 0 {
            return Ok(());
        }
        if let Some(config) = by_counting(&self.stream, len, 100) {
            // SAFETY: there is a warp for each few keys, and room for them all.
            return unsafe { kernels::counting::floats(&self.stream, config, keys, sorted) };
        }
        let (stream, each) = (&self.stream, board_len(len, SORT_TILE));
        let mut spare = self.spare.slice_mut(0..len)?;
        stream.memset_zeros(&mut self.counts)?;
        stream.memset_zeros(&mut self.boards)?;
        let counting = filling(stream, len, HISTOGRAM_THREADS);
        let posting = LaunchConfig::new(SORT_PASSES as u32, DIGITS as u32);
        let sorting = covering(len, SORT_TILE, SORT_THREADS);
        // SAFETY: the launches and the boards are as the kernels ask.
        unsafe {
            radix::count_digits(stream, counting, keys, &mut self.counts)?;
            let mut boards = self.boards.slice_mut(0..SORT_PASSES * each)?;
            radix::post_starts(stream, posting, &self.counts, &mut boards)?;
            for pass in 0..SORT_PASSES {
                let board = &mut self.boards.slice_mut(pass * each..(pass + 1) * each)?;
                match pass as u32 {
                    0 => radix::sort_pass(stream, sorting, keys, &mut spare, 0, board)?,
                    2 => radix::sort_pass(stream, sorting, sorted, &mut spare, 2, board)?,
                    odd => radix::sort_pass(stream, sorting, &spare, sorted, odd, board)?,
                }
            }
        }
        Ok(())
    }
}
