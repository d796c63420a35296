//! One kernel smooths into a buffer, and another reads that.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    fn apply(filter: [[i32; 3]; 3], pixels: &[u8], i: u32, width: u32, height: u32) -> i32 {
        let mut sum = 0;
        for down in 0..3 {
            for across in 0..3 {
                let row = (i / width + down).saturating_sub(1).min(height - 1);
                let column = (i % width + across).saturating_sub(1).min(width - 1);
                let pixel = pixels[(row * width + column) as usize];
                sum += filter[down as usize][across as usize] * i32::from(pixel);
            }
        }
        sum
    }

    #[kernel]
    pub unsafe fn smooth(picture: &[u8], smoothed: *mut u8, width: u32, height: u32) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for i in (thread::index_1d()..width * height).step_by(threads) {
            let sum = apply([[1, 2, 1], [2, 4, 2], [1, 2, 1]], picture, i, width, height);
            unsafe { *smoothed.add(i as usize) = (sum / 16) as u8 };
        }
    }

    #[kernel]
    pub unsafe fn decide(smoothed: &[u8], lines: *mut u8, width: u32, height: u32, limit: u32) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for i in (thread::index_1d()..width * height).step_by(threads) {
            let across = apply([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], smoothed, i, width, height);
            let down = apply([[-1, -2, -1], [0, 0, 0], [1, 2, 1]], smoothed, i, width, height);
            let is_edge = (across * across + down * down) as u32 > limit * limit;
            unsafe { *lines.add(i as usize) = if is_edge { 255 } else { 0 } };
        }
    }
}

pub fn outline(
    stream: &Stream,
    picture: &Buffer<u8>,
    width: u32,
    height: u32,
    limit: u32,
) -> Result<Buffer<u8>> {
    let mut smoothed = stream.alloc(picture.len())?;
    let mut lines = stream.alloc(picture.len())?;
    let config = LaunchConfig::new((width * height).div_ceil(256), 256);
    unsafe { device::smooth(stream, config, picture, &mut smoothed, width, height)? };
    unsafe { device::decide(stream, config, &smoothed, &mut lines, width, height, limit)? };
    Ok(lines)
}
