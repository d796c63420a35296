//! Handing out tiles in the order that blocks start.

use core::mem::MaybeUninit;
use cuda_std::{address_space, thread};

// ANCHOR: ticket
/// The tile that this block is to do: one thread calls `draw`, and tells the rest.
///
/// Blocks start in no promised order. With tickets, whoever holds an earlier tile is already
/// running, so it is safe to wait for them.
///
/// # Safety
/// Every thread of the block must call it, once. It ends with a barrier.
#[inline(always)]
pub unsafe fn take_ticket(draw: impl FnOnce() -> u32) -> usize {
    #[address_space(shared)]
    static mut TICKET: MaybeUninit<u32> = MaybeUninit::uninit();

    if thread::thread_idx_x() == 0 {
        let ticket = draw();
        unsafe { TICKET = MaybeUninit::new(ticket) };
    }
    thread::sync_threads();
    unsafe { TICKET.assume_init() as usize }
}
// ANCHOR_END: ticket
