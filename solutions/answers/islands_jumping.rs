//! In each round, every edge lowers the label of a label, and then every label jumps to its root.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn number(labels: *mut u32, vertices: u32) {
        let vertex = thread::index_1d();
        if vertex < vertices {
            unsafe { *labels.add(vertex as usize) = vertex };
        }
    }

    #[kernel]
    pub unsafe fn hook(
        offsets: &[u32],
        columns: &[u32],
        labels: &[AtomicU32],
        changed: &[AtomicU32],
    ) {
        let vertex = thread::index_1d() as usize;
        if vertex >= labels.len() {
            return;
        }
        let own = labels[vertex].load(Relaxed);
        for edge in offsets[vertex]..offsets[vertex + 1] {
            let theirs = labels[columns[edge as usize] as usize].load(Relaxed);
            if theirs < own {
                labels[own as usize].fetch_min(theirs, Relaxed);
                changed[0].store(1, Relaxed);
            }
        }
    }

    #[kernel]
    pub unsafe fn jump(labels: &[AtomicU32]) {
        let Some(label) = labels.get(thread::index_1d() as usize) else { return };
        loop {
            let parent = label.load(Relaxed);
            let grandparent = labels[parent as usize].load(Relaxed);
            if grandparent == parent {
                return;
            }
            label.store(grandparent, Relaxed);
        }
    }
}

pub fn islands(
    stream: &Stream,
    offsets: &Buffer<u32>,
    columns: &Buffer<u32>,
) -> Result<Buffer<u32>> {
    let vertices = offsets.len() as u32 - 1;
    let mut labels = stream.alloc(vertices as usize)?;
    let mut changed = stream.alloc::<u32>(1)?;
    let config = LaunchConfig::new(vertices.div_ceil(256), 256);
    unsafe { device::number(stream, config, &mut labels, vertices)? };
    loop {
        stream.memset_zeros(&mut changed)?;
        unsafe { device::hook(stream, config, offsets, columns, &mut labels, &mut changed)? };
        if stream.clone_dtoh(&changed)?[0] == 0 {
            return Ok(labels);
        }
        unsafe { device::jump(stream, config, &mut labels)? };
    }
}
