//! The functions that a GPU's driver supplies: printing, the heap and C's `assert`.

use super::step::Step;
use super::{Running, Stop, printf};
use crate::check::Cause;
use crate::limits;
use crate::memory::{LOCAL_BASE, Owner, Region};
use crate::program::{Call, SystemCall, lanes};

impl Step<'_, '_> {
    pub fn system_call(&mut self, which: SystemCall, call: &Call, mask: u32) -> Running {
        for lane in lanes(mask) {
            let argument = |index: usize| {
                let address = LOCAL_BASE
                    + (self.frame.stack.start + call.arguments.get(index)?.offset) as u64;
                Some(u64::from_le_bytes(self.peek(lane, address, 8)?.try_into().ok()?))
            };
            let (first, second) = (argument(0).unwrap_or(0), argument(1).unwrap_or(0));
            let result = match which {
                SystemCall::Print => self.print(lane, first, second),
                SystemCall::Malloc => self.malloc(first),
                SystemCall::Free => self.free(lane, first),
                SystemCall::AssertFail => {
                    self.report(Cause::Trap, 0, mask);
                    return Err(Stop::Reported);
                }
            };
            if let Some(slot) = call.results.first() {
                let (start, len) = (self.frame.stack.start + slot.offset, slot.bytes.min(8));
                self.warp.stacks[lane][start..start + len]
                    .copy_from_slice(&result.to_le_bytes()[..len]);
                self.warp.undefined.set_stack(lane, start..start + len, None);
            }
        }
        Ok(())
    }

    fn print(&mut self, lane: usize, format: u64, arguments: u64) -> u64 {
        self.launch.workloads.leave_out(self.site);
        if self.launch.output.len() >= limits::OUTPUT_BYTES {
            return 0;
        }
        match printf::format(format, arguments, &|address, len| self.peek(lane, address, len)) {
            Some(text) => self.launch.output.extend(text),
            None => self.report(Cause::BadPrint, 0, 1 << lane),
        }
        if self.launch.output.len() >= limits::OUTPUT_BYTES {
            self.launch.output.extend(
                format!("\n[the output is cut at {} bytes]\n", limits::OUTPUT_BYTES).bytes(),
            );
        }
        0
    }

    fn malloc(&mut self, bytes: u64) -> u64 {
        let memory = &mut *self.launch.memory;
        if heap_share(bytes) > limits::HEAP_BYTES - memory.heap_used {
            return 0;
        }
        memory
            .alloc_for(bytes, Owner::Heap)
            .inspect(|_| memory.heap_used += heap_share(bytes))
            .unwrap_or(0)
    }

    fn free(&mut self, lane: usize, address: u64) -> u64 {
        let (memory, region) = (&mut *self.launch.memory, Region::of(address));
        let allocation = if let Region::Global(id) = region { memory.get(id) } else { None };
        match allocation.filter(|allocation| {
            matches!(allocation.owner, Owner::Heap) && region.base() == address
        }) {
            Some(allocation) => {
                memory.heap_used -= heap_share(allocation.storage.bytes.len() as u64);
                memory.free(address);
            }
            None if address == 0 => {}
            None => self.report(Cause::BadFree, 0, 1 << lane),
        }
        0
    }

    /// Reads memory on a system call's behalf, with no checks and at no cost.
    fn peek(&self, lane: usize, address: u64, len: usize) -> Option<&[u8]> {
        let region = Region::of(address);
        let bytes = match region {
            Region::Local => &self.warp.stacks[lane][..],
            Region::Shared(id) => {
                let slot = (*self.launch.shared_slots.get(id as usize)?)?;
                &self.block.shared.bytes[slot.offset..][..slot.bytes]
            }
            _ => return self.launch.memory.try_read(address, len),
        };
        bytes.get(usize::try_from(address.checked_sub(region.base())?).ok()?..)?.get(..len)
    }
}

/// Even the smallest allocation takes some room, so that their number is limited too.
fn heap_share(bytes: u64) -> u64 {
    bytes.max(64)
}
