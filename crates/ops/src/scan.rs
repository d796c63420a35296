//! Running totals.

use crate::{at_most, covering, same_length};
use gpu::{Buffer, DeviceSlice, DeviceSliceMut, Result, Stream};
use kernels::shapes::{SCAN_THREADS, SCAN_TILE};

/// For each number, the sum of those before it: `[3, 1, 4]` gives `[0, 3, 4]`. Sums wrap at 2³².
pub fn exclusive_scan(stream: &Stream, input: &impl DeviceSlice<u32>) -> Result<Buffer<u32>> {
    let len = input.as_view().len();
    let mut output = stream.alloc(len)?;
    Scanner::new(stream, len)?.scan_into(input, &mut output)?;
    Ok(output)
}

/// The workspace of [`exclusive_scan`], for those who scan many times: 8 bytes for each tile.
pub struct Scanner {
    stream: Stream,
    capacity: usize,
    board: Buffer<u64>,
}

impl Scanner {
    /// For lists of up to `capacity` numbers.
    pub fn new(stream: &Stream, capacity: usize) -> Result<Self> {
        let board = stream.alloc(capacity.div_ceil(SCAN_TILE) + 1)?;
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
        self.stream.memset_zeros(&mut self.board)?;
        let config = covering(len, SCAN_TILE, SCAN_THREADS);
        // SAFETY: there is a block for each tile, and the board is clear and long enough.
        unsafe { kernels::single_pass::scan(&self.stream, config, input, output, &mut self.board) }
    }
}
