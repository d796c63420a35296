//! Each thread reads its nine cells from global memory.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn step(board: &[u8], next: *mut u8, width: u32, height: u32) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for i in (thread::index_1d()..width * height).step_by(threads) {
            let row = i / width;
            let column = i % width;
            let mut nine = 0;
            for down in [height - 1, 0, 1] {
                for across in [width - 1, 0, 1] {
                    let near_row = (row + down) % height;
                    let near_column = (column + across) % width;
                    nine += board[(near_row * width + near_column) as usize];
                }
            }
            let is_alive = nine == 3 || (nine == 4 && board[i as usize] == 1);
            unsafe { *next.add(i as usize) = u8::from(is_alive) };
        }
    }
}

pub fn life(
    stream: &Stream,
    board: &Buffer<u8>,
    width: u32,
    height: u32,
    generations: u32,
) -> Result<Buffer<u8>> {
    let mut current = stream.alloc(board.len())?;
    let mut next = stream.alloc(board.len())?;
    stream.memcpy_dtod(board, &mut current)?;
    for _ in 0..generations {
        unsafe {
            device::step(
                stream,
                LaunchConfig::new((width * height).div_ceil(256), 256),
                &current,
                &mut next,
                width,
                height,
            )?
        };
        std::mem::swap(&mut current, &mut next);
    }
    Ok(current)
}
