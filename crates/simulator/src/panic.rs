//! Reads the record that a panicking kernel leaves, on the simulator or on a GPU.

use crate::finding::{Finding, Kind, Location};
use crate::interface::Interface;
use crate::shape::Thread;

/// The bytes of the global that `kernel-support`'s panic handler fills. The layout is its `Record`.
pub struct PanicRecord(pub [u8; Self::SIZE]);

impl PanicRecord {
    pub const SYMBOL: &str = "kernel_panic";
    pub const SIZE: usize = 72;

    /// How many threads panicked.
    pub fn count(&self) -> u32 {
        self.word(0)
    }

    /// The first panic. `read` fetches so many bytes from an address on the device.
    pub fn finding(
        &self,
        module: &Interface,
        read: impl Fn(u64, usize) -> Option<Vec<u8>>,
    ) -> Finding {
        let text = |at: usize| {
            let (address, len) = (self.long(at), self.long(at + 2).min(4096) as usize);
            let bytes = if len == 0 { None } else { read(address, len) };
            String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
        };
        // A panic may be located inside `core`; the site is the nearest line of the kernel's own.
        let (file, site) = (text(10).replace('\\', "/"), self.word(1));
        let location = match module.files.get(&(site >> 20)) {
            Some(own) if !module.files.values().any(|path| *path == file) => {
                Location { file: own.clone(), line: site & 0xf_ffff }
            }
            _ => Location { file, line: self.word(8) },
        };
        // After a failed index, the message's place holds the index and the length instead.
        let (cause, help) = match (self.word(9) == 0).then(|| text(14)) {
            None => (
                format!(
                    "index out of bounds: the len is {} but the index is {}",
                    self.long(16),
                    self.long(14)
                ),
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
            Some(message) => (
                message,
                "a kernel panics for the same reasons as other Rust; check this line's inputs",
            ),
        };
        let dim = |at| (self.word(at), self.word(at + 1), self.word(at + 2)).into();
        let thread = Thread { block: dim(2), thread: dim(5) };
        let separator = if cause.is_empty() { "" } else { ": " };
        Finding::new(Kind::Panic, format!("the kernel panicked{separator}{cause}"), location)
            .label(format!("{thread} panicked here"))
            .help(help)
    }

    fn word(&self, index: usize) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|i| self.0[4 * index + i]))
    }

    fn long(&self, index: usize) -> u64 {
        u64::from(self.word(index)) | u64::from(self.word(index + 1)) << 32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_index_is_not_taken_for_an_address() {
        let mut record = PanicRecord([0; PanicRecord::SIZE]);
        (record.0[4 * 9], record.0[4 * 14], record.0[4 * 16]) = (1, 192, 90);
        let module = Interface::parse(".version 6.3 .target sm_70 .address_size 64").unwrap();
        let finding = record.finding(&module, |address, _| panic!("it read address {address}"));
        assert!(finding.message.ends_with("the len is 90 but the index is 192"));
    }
}
