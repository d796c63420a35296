//! Small pipelines on Hopper. Each is right if `mistake` is 0, and otherwise has that mistake.

use core::mem::MaybeUninit;
use cuda_std::{address_space, kernel, thread};
use kernel_support::hopper::*;
use kernel_support::tensor::shared_address;

kernel_support::requires!(sm_90a);

#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct TensorMap([u64; 16]);

#[repr(C, align(1024))]
struct Tile<const WORDS: usize>([u32; WORDS]);

/// Adds up three pairs of boxes of 1×32, which come to one place in turn.
#[kernel]
pub unsafe fn boxes(_rows: TensorMap, out: *mut u32, mistake: u32) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<Tile<64>> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut FULL: MaybeUninit<u64> = MaybeUninit::uninit();
    let (thread, map) = (thread::thread_idx_x(), kernel_support::tensor_map!(boxes, 0));
    let (tile, full) = ((&raw mut TILE).cast::<u32>(), Mbarrier(shared_address(&raw const FULL)));
    if thread == 0 && mistake != 1 {
        unsafe { full.init(if mistake == 2 { 2 } else { 1 }) }; // <init>
    }
    if mistake != 3 {
        thread::sync_threads();
    }
    let bytes = match mistake {
        4 => 128,
        5 => 64,
        6 => 512,
        _ => 256,
    };
    let to = shared_address(tile) + [0, 16, 1024][mistake.saturating_sub(8) as usize % 3];
    let column = if mistake == 11 { 1 } else { 0 };
    let mut sum = 0;
    for step in 0..3 {
        if thread == 0 {
            unsafe { full.arrive_expecting(bytes) }; // <expect>
            unsafe { bulk_copy(to, map, (2 * step, column), full) }; // <first_copy>
            unsafe { bulk_copy(to + 128, map, (2 * step + 1, 0), full) }; // <second_copy>
        }
        if mistake == 7 {
            thread::sync_threads();
        } else {
            unsafe { full.wait(step) }; // <wait>
        }
        sum += unsafe { *tile.add(thread as usize % 32) }; // <read>
        if mistake != 8 {
            thread::sync_threads();
        }
    }
    if thread == 63 {
        unsafe { *out = sum };
    }
}

/// Multiplies ones by twos, from two statics that the threads fill.
#[kernel]
pub unsafe fn product(out: *mut f32, mistake: u32) {
    #[address_space(shared)]
    static mut A: MaybeUninit<Tile<{ 64 * 32 }>> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut B: MaybeUninit<Tile<{ 256 * 32 }>> = MaybeUninit::uninit();
    #[address_space(shared)]
    static mut LATE: MaybeUninit<u64> = MaybeUninit::uninit();
    let thread = thread::thread_idx_x() as usize;
    let (a, b) = ((&raw mut A).cast::<u32>(), (&raw mut B).cast::<u32>());
    for i in (thread..256 * 32).step_by(thread::block_dim_x() as usize) {
        if i < 64 * 32 && mistake != 1 {
            unsafe { *a.add(i) = 0x3f80_3f80 }; // <fill>
        }
        unsafe { *b.add(i) = 0x4000_4000 };
    }
    let late = Mbarrier(shared_address(&raw const LATE));
    if thread == 0 {
        unsafe { late.init(1) };
    }
    fence_async_proxy();
    thread::sync_threads();
    // The rest of warp 0 comes to the product first, and must wait for its lane 0.
    match thread {
        0 => unsafe { late.wait(0) },
        95 => unsafe { late.arrive() },
        _ => {}
    }

    let mut sums = [[0.0; 4]; 32];
    let [of_a, of_b] = [a, b].map(|tile| matrix_descriptor(shared_address(tile)));
    if mistake == 2 && thread >= 96 {
        return;
    }
    begin_products();
    unsafe { wgmma_bf16(of_a, of_b, &mut sums, false) }; // <product>
    if mistake != 3 {
        commit_products();
    }
    if mistake == 4 && thread == 0 {
        unsafe { *b = 0 }; // <overwrite>
    }
    wait_for_products::<0>(); // <wait_for_products>
    let scaled = 0.5 * sums[31][3]; // <scale>
    if thread == 0 {
        unsafe { *out = scaled };
    }
}

/// Warp 0 hands a number to warp 1, while warp 2 takes no part.
#[kernel]
pub unsafe fn handover(out: *mut u32, mistake: u32) {
    #[address_space(shared)]
    static mut SLOT: MaybeUninit<u32> = MaybeUninit::uninit();
    let (thread, slot) = (thread::thread_idx_x(), (&raw mut SLOT).cast::<u32>());
    let threads = if mistake == 1 { 96 } else { 64 };
    if thread < 32 {
        if mistake == 2 {
            arrive_named(1, threads);
        }
        if thread == 5 {
            unsafe { *slot = 7 }; // <give>
        }
        if mistake != 2 {
            arrive_named(1, threads);
        }
    } else if thread < 64 {
        sync_named(1, threads); // <named>
        if thread == 40 {
            unsafe { *out = *slot }; // <take>
        }
    }
}

/// Copies 1 to 4 out of shared memory twice, the second time with 10 added.
#[kernel]
pub unsafe fn stores(out: *mut u32, waits: u32) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<Tile<4>> = MaybeUninit::uninit();
    let tile = (&raw mut TILE).cast::<u32>();
    for step in 0..2 {
        for i in 0..4 {
            unsafe { *tile.add(i) = (10 * step + i + 1) as u32 }; // <refill>
        }
        fence_async_proxy();
        unsafe { bulk_store(out.add(4 * step).cast(), shared_address(tile), 16) }; // <store>
        commit_bulk_stores();
        if waits == 1 {
            wait_for_bulk_stores::<0>();
        } else {
            wait_for_bulk_stores::<1>();
        }
    }
}

#[kernel]
pub unsafe fn unfenced(out: *mut u32) {
    #[address_space(shared)]
    static mut TILE: MaybeUninit<Tile<4>> = MaybeUninit::uninit();
    let tile = (&raw mut TILE).cast::<[u32; 4]>();
    unsafe { *tile = [1; 4] }; // <unfenced_write>
    unsafe { bulk_store(out.cast(), shared_address(tile), 16) }; // <unfenced>
}
