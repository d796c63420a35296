//! This launches the chapter's `fade_in` kernel, which makes `frames` frames from a grey picture. It
//! passed its author's test, on a square picture. On most others, part of the film is not written.
//!
//! Mend the launch. Keep blocks of 256 threads, with a warp along a row, and use no more blocks than
//! you need.
//!
//! A picture 64 wide and 8 high, with 3 frames, needs a grid of 2×1×3 blocks of 32×8.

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

    // TODO: which way does x run?
    let block = (BLOCK_HEIGHT, BLOCK_WIDTH);
    let grid = (height.div_ceil(BLOCK_HEIGHT), width.div_ceil(BLOCK_WIDTH), frames);
    let config = LaunchConfig::new(grid, block);

    // SAFETY: blocks are one thread deep, and `film` has room for every frame.
    unsafe { kernels::images::fade_in(stream, config, picture, &mut film, width, height)? };
    Ok(film)
}
