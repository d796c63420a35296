//! The host's buffers as plain data, so that a launch can be run again elsewhere.

use super::{Allocation, Memory, Owner, Region, Storage};
use crate::error::Error;
use std::sync::Arc;

/// More allocations than a memory that is restored may have had.
const MOST_SLOTS: u32 = 1 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SavedBuffer {
    pub address: u64,
    pub element_bytes: u64,
    pub bytes: Vec<u8>,
    /// A bit for each byte that nobody has written. Empty if all are written.
    pub unwritten: Vec<u64>,
}

impl Memory {
    /// Every buffer that the host has allocated.
    pub fn save(&self) -> Vec<SavedBuffer> {
        let save = |id: u32| {
            let Allocation { storage, owner: Owner::Host { element_bytes } } = self.get(id)? else {
                return None;
            };
            Some(SavedBuffer {
                address: Region::Global(id).base(),
                element_bytes: *element_bytes,
                bytes: storage.bytes.clone(),
                unwritten: storage.unwritten.clone(),
            })
        };
        (0..self.allocations.len() as u32).filter_map(save).collect()
    }

    /// A memory with each buffer at its old address, so that pointers to it still hold.
    pub fn restore(buffers: Vec<SavedBuffer>) -> Result<Self, Error> {
        let mut memory = Self::default();
        for SavedBuffer { address, element_bytes, bytes, unwritten } in buffers {
            let is_whole = unwritten.is_empty() || unwritten.len() == bytes.len().div_ceil(64);
            let slot = match Region::of(address) {
                Region::Global(id @ ..MOST_SLOTS) if is_whole => id as usize,
                _ => return Err(Error::Limit(format!("no buffer can be put at {address:#x}"))),
            };
            memory.used += bytes.len() as u64;
            memory.allocations.resize(memory.allocations.len().max(slot + 1), None);
            let (storage, owner) = (Storage { bytes, unwritten }, Owner::Host { element_bytes });
            memory.allocations[slot] = Some(Arc::new(Allocation { storage, owner }));
        }
        Ok(memory)
    }
}

#[cfg(test)]
mod tests {
    use super::Memory;

    #[test]
    fn a_restored_buffer_keeps_its_address_its_bytes_and_its_gaps() -> Result<(), crate::Error> {
        let mut memory = Memory::default();
        let freed = memory.alloc(8, 4)?;
        let kept = memory.alloc(8, 4)?;
        memory.free(freed);
        memory.write(kept, &[1, 2, 3, 4]);
        let mut restored = Memory::restore(memory.save())?;
        assert_eq!(restored.read(kept, 4), [1, 2, 3, 4]);
        assert!(restored.is_written(kept, 4) && !restored.is_written(kept + 4, 4));
        assert!(![freed, kept].contains(&restored.alloc(8, 4)?));
        Ok(())
    }
}
