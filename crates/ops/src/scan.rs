//! Running totals.

use crate::{at_most, covering, same_length};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Result, Stream};
use kernels::shapes::{NOTICE_SPACING, SHORT_SCAN_THREADS, SHORT_SCAN_TILE as TILE};
use kernels::single_pass;

/// For each number, the sum of those before it: `[3, 1, 4]` gives `[0, 3, 4]`. Sums wrap at 2³².
pub fn exclusive_scan(stream: &Stream, input: &impl DeviceSlice<u32>) -> Result<Buffer<u32>> {
    let len = input.as_view().len();
    let mut output = stream.alloc(len)?;
    Scanner::new(stream, len)?.scan_into(input, &mut output)?;
    Ok(output)
}

/// The workspace of [`exclusive_scan`], for those who scan many times: 32 bytes for each tile.
pub struct Scanner {
    stream: Stream,
    capacity: usize,
    board: Buffer<u64>,
}

/// The ticket counter, and a notice for each tile.
fn board_len(numbers: usize) -> usize {
    (1 + numbers.div_ceil(TILE)) * NOTICE_SPACING
}

impl Scanner {
    /// For lists of up to `capacity` numbers.
    pub fn new(stream: &Stream, capacity: usize) -> Result<Self> {
        let board = stream.alloc(board_len(capacity))?;
        Ok(Self { stream: stream.clone(), capacity, board })
    }

    /// Queues an exclusive scan. The buffers must be equally long, and within the capacity.
    pub fn scan_into(
        &mut self,
        input: &impl DeviceSlice<u32>,
        output: &mut impl DeviceSliceMut<u32>,
    ) -> Result<()> {
        let len = same_length("scan", &[input.as_view().len(), output.as_view().len()])?;
        if at_most("this scanner", len, self.capacity)? == 0 {
            return Ok(());
        }
        let mut board = self.board.slice_mut(0..board_len(len))?;
        self.stream.memset_zeros(&mut board)?;
        // ANCHOR: launch
        // Much further ahead, and what is fetched is pushed out of the cache before it is used.
        let ahead = self.stream.device().l2_cache_bytes() / 7 / (TILE * size_of::<u32>());
        let config = covering(len, TILE, SHORT_SCAN_THREADS);
        // SAFETY: there is a block for each tile, and the board is clear and long enough.
        unsafe { single_pass::prefetching(&self.stream, config, input, output, &mut board, ahead) }
        // ANCHOR_END: launch
    }
}
