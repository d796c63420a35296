//! We say a table's size as rows and then columns, but a launch's as x and then y, and x runs along a
//! row. So x covers the width. On a square picture the mistake cannot be seen, which is why the
//! labs test on shapes that are not square.

use gpu::{Buffer, LaunchConfig, Result, Stream};

/// A block covers so many columns of the picture,
const BLOCK_WIDTH: u32 = 32;
/// and so many rows.
const BLOCK_HEIGHT: u32 = 8;

/// Gives a film of so many `frames`, in which `picture` fades in from black.
pub fn swapped_axes(
    stream: &Stream,
    picture: &Buffer<u8>,
    (height, width): (u32, u32),
    frames: u32,
) -> Result<Buffer<u8>> {
    let mut film = stream.alloc(picture.len() * frames as usize)?;

    // Both are in the order x, y, z: across, down, and through the frames.
    let block = (BLOCK_WIDTH, BLOCK_HEIGHT);
    let grid = (width.div_ceil(BLOCK_WIDTH), height.div_ceil(BLOCK_HEIGHT), frames);
    let config = LaunchConfig::new(grid, block);

    // SAFETY: blocks are one thread deep, and `film` has room for every frame.
    unsafe { kernels::images::fade_in(stream, config, picture, &mut film, width, height)? };
    Ok(film)
}
