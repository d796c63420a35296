//! Slots of 64 bits, and an atomic for every look.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
    use cuda_std::{kernel, thread};

    #[kernel]
    pub unsafe fn count(keys: &[u32], table: &[AtomicU64], distinct: &[AtomicU32]) {
        let threads = (thread::grid_dim_x() * thread::block_dim_x()) as usize;
        for row in (thread::index_1d() as usize..keys.len()).step_by(threads) {
            let entry = u64::from(keys[row]) + 1;
            let mut slot = (entry.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % table.len();
            loop {
                match table[slot].compare_exchange(0, entry, Relaxed, Relaxed) {
                    Ok(_) => break drop(distinct[0].fetch_add(1, Relaxed)),
                    Err(held) if held == entry => break,
                    Err(_) => slot = (slot + 1) % table.len(),
                }
            }
        }
    }
}

pub fn distinct_keys(stream: &Stream, keys: &Buffer<u32>) -> Result<u32> {
    let mut table = stream.alloc_zeros(2 * keys.len() + 1)?;
    let mut distinct = stream.alloc_zeros(1)?;
    unsafe {
        device::count(
            stream,
            LaunchConfig::new(keys.len() as u32 / 256 + 1, 256),
            keys,
            &mut table,
            &mut distinct,
        )?
    };
    Ok(stream.clone_dtoh(&distinct)?[0])
}
