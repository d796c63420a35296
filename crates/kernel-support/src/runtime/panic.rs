//! Panics that reach the host.
//!
//! A `trap` would kill the CUDA context for the rest of the process. Instead the first thread to
//! panic describes the panic in a global that the host reads, and each panicking thread exits.

use core::arch::{asm, nvptx};
use core::fmt::{self, Write};
use core::panic::{Location, PanicInfo};
use core::sync::atomic::{AtomicU32, Ordering};
use kernel_abi::panic::Record;
use kernel_abi::symbol;

#[unsafe(export_name = symbol!(panic_record))]
static mut RECORD: Record = Record::EMPTY;

/// Where a checking build formats the message.
static mut TEXT: [u8; 256] = [0; 256];

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    report(info.location(), false, || {
        let mut message = &[][..];
        match info.message().as_str() {
            Some(text) => message = text.as_bytes(),
            None => format(info, &mut message),
        }
        [message.as_ptr() as u64, message.len() as u64]
    })
}

/// `kernel-builder` calls this in place of `core`'s, so that both numbers arrive unformatted.
#[unsafe(export_name = symbol!(bounds_check))]
extern "C" fn bounds_check(index: usize, len: usize, location: &Location) -> ! {
    report(Some(location), true, || [index as u64, len as u64])
}

#[inline(always)]
fn report(location: Option<&Location>, bounds: bool, message: impl FnOnce() -> [u64; 2]) -> ! {
    // SAFETY: the counter lets one thread alone write the rest of the record.
    unsafe {
        let record = &raw mut RECORD;
        if AtomicU32::from_ptr(&raw mut (*record).count).fetch_add(1, Ordering::Relaxed) == 0 {
            asm!(concat!("mov.u32 {}, ", symbol!(panic_site), ";"), out(reg32)(*record).site.0);
            (*record).block = [nvptx::_block_idx_x(), nvptx::_block_idx_y(), nvptx::_block_idx_z()];
            (*record).thread =
                [nvptx::_thread_idx_x(), nvptx::_thread_idx_y(), nvptx::_thread_idx_z()];
            if let Some(location) = location {
                (*record).line = location.line();
                (*record).file = [location.file().as_ptr() as u64, location.file().len() as u64];
            }
            (*record).is_bounds_check = u32::from(bounds);
            (*record).message = message();
        }
        asm!("exit;", options(noreturn));
    }
}

/// Formatting costs registers and thousands of instructions, so `kernel-builder` empties this
/// function in every build but a checking one that has a value to format.
#[unsafe(export_name = symbol!(panic_text))]
#[inline(never)]
fn format(info: &PanicInfo, message: &mut &'static [u8]) {
    /// Fills a buffer, and drops what does not fit.
    struct Cursor(&'static mut [u8], usize);

    impl Write for Cursor {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for byte in text.bytes() {
                *self.0.get_mut(self.1).ok_or(fmt::Error)? = byte;
                self.1 += 1;
            }
            Ok(())
        }
    }

    let text = &raw mut TEXT;
    // SAFETY: only the first thread to panic gets here.
    let mut cursor = Cursor(unsafe { &mut *text }, 0);
    let _ = write!(cursor, "{}", info.message());
    *message = cursor.0.get(..cursor.1).unwrap_or_default();
}
