//! Each key goes to the slot that its hash names, and on to the next while it finds another key
//! there. `compare_exchange` settles who gets an empty slot. Of all the threads that bring one key,
//! exactly one wins a slot and the rest find it there, so the wins are the distinct keys.
//!
//! A slot holds its key's row plus 1, and not the key. That leaves 0 to mean "empty" whatever the
//! keys are. The table is at least twice as large as the column, so searches are short and always
//! end. The hash multiplies by a large odd number and takes the *top* bits, which depend on every
//! bit of the key; `key % slots` would send all the multiples of 65,536 to one slot.
//!
//! Two things keep the atomics few. A thread looks before it tries to claim, and most find their
//! key already there. And each warp adds up its wins with a vote, and hands in once.

use gpu::{Buffer, LaunchConfig, Result, Stream};

#[project::kernels]
mod device {
    use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
    use cuda_std::{kernel, thread};
    use kernel_support::warp::{ALL_LANES, ballot};

    /// The threads in a warp.
    const LANES: usize = 32;
    /// What a slot holds until a key claims it.
    const EMPTY: u32 = 0;
    /// 2³² over the golden ratio, which spreads out keys that follow a pattern.
    const SCATTER: u32 = 0x9e37_79b9;

    /// Puts the key of `row` in the table, and says whether it was the first to do so.
    fn insert(keys: &[u32], row: usize, table: &[AtomicU32]) -> bool {
        let key = keys[row];
        // The search starts at the slot that the hash's top bits name. 1,024 slots take 10 bits.
        let bits = table.len().ilog2();
        let hash = key.wrapping_mul(SCATTER);
        let mut slot = (hash >> (u32::BITS - bits)) as usize;
        loop {
            let mut held = table[slot].load(Relaxed);
            if held == EMPTY {
                // Claim it. If another thread was quicker, this gives what that one put there.
                match table[slot].compare_exchange(EMPTY, row as u32 + 1, Relaxed, Relaxed) {
                    Ok(_) => return true,
                    Err(quicker) => held = quicker,
                }
            }
            let held_row = held as usize - 1;
            if keys[held_row] == key {
                return false;
            }
            // Try the next. The length is a power of two, so this `&` wraps round as `%` would.
            slot = (slot + 1) & (table.len() - 1);
        }
    }

    /// Adds the number of distinct keys to `distinct[0]`.
    ///
    /// # Safety
    /// Blocks must be whole warps. `table` must be all zeros, and its length a power of two that is
    /// greater than the number of keys.
    #[kernel]
    pub unsafe fn count(keys: &[u32], table: &[AtomicU32], distinct: &[AtomicU32]) {
        let row = thread::index_1d() as usize;
        let is_first = row < keys.len() && insert(keys, row, table);

        // The warp counts its wins with a vote, and its first lane hands them in.
        let votes = unsafe { ballot(ALL_LANES, is_first) };
        let firsts = votes.count_ones();
        if row.is_multiple_of(LANES) && firsts > 0 {
            distinct[0].fetch_add(firsts, Relaxed);
        }
    }
}

/// The threads in a block.
const BLOCK: u32 = 256;

/// Gives how many different values there are in `keys`.
pub fn distinct_keys(stream: &Stream, keys: &Buffer<u32>) -> Result<u32> {
    if keys.is_empty() {
        return Ok(0);
    }
    let slots = (2 * keys.len()).next_power_of_two();
    let mut table = stream.alloc_zeros(slots)?;
    let mut distinct = stream.alloc_zeros(1)?;
    let blocks = (keys.len() as u32).div_ceil(BLOCK);
    let config = LaunchConfig::new(blocks, BLOCK);
    // SAFETY: the blocks are whole warps, and the table is empty and large enough.
    unsafe { device::count(stream, config, keys, &mut table, &mut distinct)? };
    Ok(stream.clone_dtoh(&distinct)?[0])
}
