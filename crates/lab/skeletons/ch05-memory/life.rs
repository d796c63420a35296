//! The **Game of Life** is played on a board of cells, each alive (1) or dead (0), stored row after
//! row. A cell has eight neighbours. The board wraps round, so the last column is beside the first,
//! and the last row above the first. In each generation all the cells change at once:
//!
//! - a cell with exactly 3 living neighbours is alive in the next generation;
//! - a cell with exactly 2 stays as it is;
//! - any other is dead.
//!
//! Return a new buffer that holds the board after `generations` generations, which may be 0. Both
//! sides are at least 3. Leave `board` as it is, copy nothing to or from the host, and hold no more
//! than three boards of your own at a time. `stream.memcpy_dtod(from, &mut to)` copies within the
//! device.
//!
//! Three living cells in a row, with space round them, become three in a column, and then three in
//! a row again. Once you pass, the check grows a small pattern for 200 generations, and saves your
//! board in `.lab/pictures/`.

use gpu::{Buffer, Result, Stream};

#[project::kernels]
mod device {
    // TODO: your kernel.
}

/// Gives the board after so many `generations`, in a new buffer.
pub fn life(
    stream: &Stream,
    board: &Buffer<u8>,
    width: u32,
    height: u32,
    generations: u32,
) -> Result<Buffer<u8>> {
    todo!()
}
