//! We say a table's size as rows and then columns, but a launch's as x and then y, and x runs along a
//! row. So x covers the width. On a square picture the mistake cannot be seen, which is why the
//! labs test on shapes that are not square.

use gpu::{Buffer, LaunchConfig, Result, Stream};

pub fn swapped_axes(
    stream: &Stream,
    picture: &Buffer<u8>,
    (height, width): (u32, u32),
    frames: u32,
) -> Result<Buffer<u8>> {
    let mut film = stream.alloc(picture.len() * frames as usize)?;
    let config = LaunchConfig::new((width.div_ceil(32), height.div_ceil(8), frames), (32, 8));
    // SAFETY: blocks are one thread deep, and `film` has room for every frame.
    unsafe { kernels::images::fade_in(stream, config, picture, &mut film, width, height)? };
    Ok(film)
}
