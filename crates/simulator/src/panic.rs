//! Reads the record that a panicking kernel leaves, on the simulator or on a GPU.

use crate::finding::{Finding, Kind, Location};
use crate::interface::Interface;
use crate::shape::Thread;
use kernel_abi::panic::Record;

/// The most bytes of a path or a message that are fetched.
const LONGEST_TEXT: u64 = 4096;

/// A copy of the global that `kernel-support`'s panic handler fills.
pub struct PanicRecord(pub [u8; Self::SIZE]);

impl PanicRecord {
    pub const SYMBOL: &str = kernel_abi::symbol!(panic_record);
    pub const SIZE: usize = Record::SIZE;

    /// How many threads panicked.
    pub fn count(&self) -> u32 {
        Record::from_bytes(&self.0).count
    }

    /// The first panic. `read` fetches so many bytes from an address on the device.
    pub fn finding(
        &self,
        module: &Interface,
        read: impl Fn(u64, usize) -> Option<Vec<u8>>,
    ) -> Finding {
        let record = Record::from_bytes(&self.0);
        let text = |[address, len]: [u64; 2]| {
            let bytes = if len == 0 { None } else { read(address, len.min(LONGEST_TEXT) as usize) };
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
        };
        // A panic may be located inside `core`; the site is the nearest line of the kernel's own.
        let file = text(record.file).replace('\\', "/");
        let location = match module.files.get(&record.site.file()) {
            Some(own) if !module.files.values().any(|path| *path == file) => {
                Location { file: own.clone(), line: record.site.line() }
            }
            _ => Location { file, line: record.line },
        };
        // After a failed index, the message's place holds the index and the length instead.
        let [index, len] = record.message;
        let (cause, help) = match (record.is_bounds_check == 0).then(|| text(record.message)) {
            None => (
                format!("index out of bounds: the len is {len} but the index is {index}"),
                "if this is a spare thread, guard the access with `if i < data.len()`. Otherwise check where the index comes from",
            ),
            Some(message) if message.contains("subtract with overflow") => (
                message,
                "an unsigned number cannot go below 0, and on a GPU this would wrap round silently; \
                 test first, or use `saturating_sub`, `abs_diff` or a wider, signed type",
            ),
            Some(message) if message.contains("with overflow") => (
                message,
                "on a GPU this would wrap round silently; reorder the arithmetic or use a wider type, \
                 or say `wrapping_add` and the like where you mean it",
            ),
            Some(message) if message.contains("of the block") && message.contains("barrier") => (
                message,
                "every thread must make the same calls of `sync`, `sum`, `max` and `min`: \
                 move this out of its branch, and let spare threads return only after it",
            ),
            Some(message) => (
                message,
                "a kernel panics for the same reasons as other Rust; check this line's inputs",
            ),
        };
        let dim = |[x, y, z]: [u32; 3]| (x, y, z).into();
        let thread = Thread { block: dim(record.block), thread: dim(record.thread) };
        let separator = if cause.is_empty() { "" } else { ": " };
        Finding::new(Kind::Panic, format!("the kernel panicked{separator}{cause}"), location)
            .label(format!("{thread} panicked here"))
            .help(help)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::mem::offset_of;

    #[test]
    fn a_failed_index_is_not_taken_for_an_address() {
        let mut record = PanicRecord([0; PanicRecord::SIZE]);
        record.0[offset_of!(Record, is_bounds_check)] = 1;
        record.0[offset_of!(Record, message)] = 192;
        record.0[offset_of!(Record, message) + 8] = 90;
        let module = Interface::parse(".version 6.3 .target sm_70 .address_size 64").unwrap();
        let finding = record.finding(&module, |address, _| panic!("it read address {address}"));
        assert!(finding.message.ends_with("the len is 90 but the index is 192"));
    }
}
