//! In each round, every vertex takes the least of its own label and its neighbours'.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn number(labels: *mut u32, vertices: usize) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for vertex in (thread::index_1d() as usize..vertices).step_by(threads) {
            unsafe { *labels.add(vertex) = vertex as u32 };
        }
    }

    #[kernel]
    pub unsafe fn spread(
        offsets: &[u32],
        columns: &[u32],
        labels: &[u32],
        next: *mut u32,
        changed: &[AtomicU32],
    ) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for vertex in (thread::index_1d() as usize..labels.len()).step_by(threads) {
            let mut least = labels[vertex];
            for edge in offsets[vertex]..offsets[vertex + 1] {
                least = least.min(labels[columns[edge as usize] as usize]);
            }
            if least < labels[vertex] {
                changed[0].store(1, Relaxed);
            }
            unsafe { *next.add(vertex) = least };
        }
    }
}

pub fn islands(
    stream: &Stream,
    offsets: &Buffer<u32>,
    columns: &Buffer<u32>,
) -> Result<Buffer<u32>> {
    let vertices = offsets.len() - 1;
    let mut labels = stream.alloc(vertices)?;
    let mut next = stream.alloc(vertices)?;
    let mut changed = stream.alloc::<u32>(1)?;
    let config = LaunchConfig::new((vertices as u32).div_ceil(256), 256);
    unsafe { device::number(stream, config, &mut labels, vertices)? };
    loop {
        stream.memset_zeros(&mut changed)?;
        unsafe {
            device::spread(stream, config, offsets, columns, &labels, &mut next, &mut changed)?
        };
        std::mem::swap(&mut labels, &mut next);
        if stream.clone_dtoh(&changed)?[0] == 0 {
            return Ok(labels);
        }
    }
}
