//! A kernel for each filter passes. But the smoothed picture then goes out to global memory only to
//! be read back. Here it never leaves the block.
//!
//! Each filter spoils a rim one pixel wide, where its window runs out of tile. So 32×32 pixels give
//! 30×30 good smoothed ones, and those give 28×28 outputs: the halos add up. Neighbouring tiles
//! overlap and repeat some work, and in return no block waits for another. It is the tile that is
//! as wide as a warp, and not the square of outputs, so a thread keeps one column throughout.
//!
//! The edges need care. Beyond an edge the gradient wants the nearest *smoothed* pixel, which is
//! not what smoothing a place outside the picture would give. So both filters keep their windows
//! within the part of the tile that is in the picture.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::mem::MaybeUninit;
    use cuda_std::{address_space, kernel, thread};

    /// The side of a tile.
    pub const SIDE: u32 = 32;
    /// One pixel for each filter.
    const HALO: u32 = 2;
    /// A block makes a square of the output with this side.
    pub const SQUARE: u32 = SIDE - 2 * HALO;
    /// Each thread takes so many rows of one column. Their windows overlap, which saves loads.
    pub const ROWS_EACH: u32 = 8;

    type Tile = [[MaybeUninit<i32>; SIDE as usize]; SIDE as usize];
    /// Weights, or the pixels that they multiply.
    type Window = [[i32; 3]; 3];

    const SMOOTH: Window = [[1, 2, 1], [2, 4, 2], [1, 2, 1]];
    const ACROSS: Window = [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]];
    const DOWN: Window = [[-1, -2, -1], [0, 0, 0], [1, 2, 1]];

    /// The weighted sum of a window.
    fn apply(weights: Window, pixels: Window) -> i32 {
        let mut sum = 0;
        for down in 0..3 {
            for across in 0..3 {
                sum += weights[down][across] * pixels[down][across];
            }
        }
        sum
    }

    /// The nearest row of the tile to number `slot - 1` that is also in the picture. The block's
    /// square starts at row `start` of the picture's `len`. It serves for columns too.
    fn nearest_before(slot: u32, start: u32, len: u32) -> usize {
        let first = HALO.saturating_sub(start);
        let last = (len - 1 - start + HALO).min(SIDE - 1);
        slot.saturating_sub(1).max(first).min(last) as usize
    }

    /// Smooths, finds the gradient, and decides.
    ///
    /// # Safety
    /// Blocks must be `SIDE` by `SIDE / ROWS_EACH`, and each one's square must start inside the
    /// picture. `lines` must be another buffer, as long as `picture`.
    #[kernel]
    pub unsafe fn draw(picture: &[u8], lines: *mut u8, width: u32, height: u32, limit: u32) {
        /// Both tiles start `HALO` above the block's square, and `HALO` to its left.
        #[address_space(shared)]
        static mut PIXELS: Tile = [[MaybeUninit::uninit(); SIDE as usize]; SIDE as usize];
        #[address_space(shared)]
        static mut SMOOTHED: Tile = [[MaybeUninit::uninit(); SIDE as usize]; SIDE as usize];

        // The thread's column of the tiles, and its first row.
        let x = thread::thread_idx_x();
        let first_y = thread::thread_idx_y() * ROWS_EACH;
        // Where the block's square starts in the picture.
        let left = thread::block_idx_x() * SQUARE;
        let top = thread::block_idx_y() * SQUARE;
        // Below 0 this wraps round to a huge number, so one test deals with both sides.
        let column = (left + x).wrapping_sub(HALO);

        // Reads the window round row `y` of the thread's column.
        let window_at = |tile: *const Tile, y: u32| {
            let mut window = [[0; 3]; 3];
            for down in 0..3 {
                for across in 0..3 {
                    let near_y = nearest_before(y + down as u32, top, height);
                    let near_x = nearest_before(x + across as u32, left, width);
                    window[down][across] = unsafe { (*tile)[near_y][near_x].assume_init() };
                }
            }
            window
        };

        // 1. Fetch the part of the tile that is in the picture.
        for step in 0..ROWS_EACH {
            let y = first_y + step;
            let row = (top + y).wrapping_sub(HALO);
            if row < height && column < width {
                let pixel = picture[(row * width + column) as usize];
                unsafe { PIXELS[y as usize][x as usize] = MaybeUninit::new(pixel.into()) };
            }
        }
        thread::sync_threads(); // the pixels are in

        // 2. Smooth.
        for step in 0..ROWS_EACH {
            let y = first_y + step;
            let sum = apply(SMOOTH, window_at(&raw const PIXELS, y));
            unsafe { SMOOTHED[y as usize][x as usize] = MaybeUninit::new(sum / 16) };
        }
        thread::sync_threads(); // all are smoothed

        // 3. Decide, and write what is in the block's square.
        let square = HALO..HALO + SQUARE;
        for step in 0..ROWS_EACH {
            let y = first_y + step;
            let window = window_at(&raw const SMOOTHED, y);
            let across = apply(ACROSS, window);
            let down = apply(DOWN, window);
            let strength = (across * across + down * down) as u32;
            let shade = if strength > limit * limit { 255 } else { 0 };

            let row = (top + y).wrapping_sub(HALO);
            let is_in_square = square.contains(&y) && square.contains(&x);
            if is_in_square && row < height && column < width {
                let i = (row * width + column) as usize;
                unsafe { *lines.add(i) = shade };
            }
        }
    }
}

use device::{ROWS_EACH, SIDE, SQUARE};

/// Gives a picture that is 255 on the edges in `picture`, and 0 elsewhere.
pub fn outline(
    stream: &Stream,
    picture: &Buffer<u8>,
    width: u32,
    height: u32,
    limit: u32,
) -> Result<Buffer<u8>> {
    let mut lines = stream.alloc(picture.len())?;
    let grid = (width.div_ceil(SQUARE), height.div_ceil(SQUARE));
    let config = LaunchConfig::new(grid, (SIDE, SIDE / ROWS_EACH));
    // SAFETY: the blocks have that shape and just cover the picture, and `lines` is as long as it.
    unsafe { device::draw(stream, config, picture, &mut lines, width, height, limit)? };
    Ok(lines)
}
