//! Sending a warp's accumulators to C by way of shared memory, so that it need not wait for them to land.

use super::super::jobs::{Target, TensorProduct};
use super::tensor_tiling::{CHUNK_ROW_BYTES, CHUNK_ROWS};
use cuda_std::warp::sync_warp;
use cuda_std::{bf16, thread};
use kernel_support::half::Pair;
use kernel_support::hopper::{
    MapAddress, bulk_store_box, commit_bulk_stores, fence_async_proxy, wait_for_bulk_reads,
};
use kernel_support::tensor::shared_address;
use kernel_support::warp::ALL_LANES;

const CHUNK_BYTES: u32 = CHUNK_ROWS * CHUNK_ROW_BYTES;
/// The columns of one fragment.
const FRAGMENT_COLUMNS: u32 = 8;

/// A type that C may have.
pub trait Output: Copy {
    /// Rounds two neighbours in a row, and stores them in one instruction.
    ///
    /// # Safety
    /// `place` must have room for both, and be aligned to their size together.
    unsafe fn store_pair(place: *mut u8, pair: [f32; 2]);
}

impl Output for f32 {
    #[inline(always)]
    unsafe fn store_pair(place: *mut u8, pair: [f32; 2]) {
        #[repr(C, align(8))]
        struct Both([f32; 2]);
        unsafe { *place.cast() = Both(pair) };
    }
}

impl Output for bf16 {
    #[inline(always)]
    unsafe fn store_pair(place: *mut u8, pair: [f32; 2]) {
        unsafe { *place.cast() = Pair::<bf16>::from_f32(pair).to_bits() };
    }
}

/// Where `byte` of a row lies in the room, if the chunk starts at `start` and has the 128-byte swizzle.
#[inline(always)]
fn swizzled(start: u32, row: u32, byte: u32) -> usize {
    // Flipping last keeps the compiler from working out every place beforehand, in scarce registers.
    let flip = row % 8 * 16;
    ((start + row * CHUNK_ROW_BYTES + byte) ^ flip) as usize
}

/// One warp's room for two chunks, and where they go.
pub struct Outbox {
    /// The room, in shared memory, aligned as the swizzle asks.
    pub room: *mut u8,
    /// How many chunks it has sent.
    pub sent: u32,
    /// C, or the parts' matrices.
    pub c: Target,
    /// The same, for the TMA.
    pub c_map: MapAddress,
    /// The shape of C.
    pub job: TensorProduct,
}

impl Outbox {
    /// Sends 16 rows to the matrix of `part`, from `top` and `left` on. What is outside it is left out.
    ///
    /// # Safety
    /// All 32 lanes must make this call together. C must hold `T`, and no other warp may have these
    /// elements. Before the kernel ends, lane 0 must wait for its bulk stores.
    #[inline(always)]
    pub unsafe fn send<T: Output, const ACROSS: usize>(
        &mut self,
        accumulators: &[[f32; 4]; ACROSS],
        [part, top, left]: [u32; 3],
    ) {
        let lane = thread::thread_idx_x() % 32;
        let number_bytes = size_of::<T>() as u32;
        let chunk_columns = CHUNK_ROW_BYTES / number_bytes;
        let chunk_fragments = (chunk_columns / FRAGMENT_COLUMNS) as usize;
        for chunk in 0..ACROSS / chunk_fragments {
            let chunk_left = left + chunk as u32 * chunk_columns;
            if top >= self.job.m || chunk_left >= self.job.n {
                continue;
            }
            // Wait until the chunk before the last has left this half of the room.
            let start = self.sent % 2 * CHUNK_BYTES;
            self.sent += 1;
            wait_for_bulk_reads::<1>();
            unsafe { sync_warp(ALL_LANES) };

            // Four lanes share a row of a fragment, and each has two columns of it in two rows.
            for j in 0..chunk_fragments {
                let fragment = accumulators[chunk * chunk_fragments + j];
                let column = j as u32 * FRAGMENT_COLUMNS + 2 * (lane % 4);
                for half in 0..2 {
                    let row = lane / 4 + 8 * half as u32;
                    let pair = [fragment[2 * half], fragment[2 * half + 1]];
                    unsafe {
                        T::store_pair(
                            self.room.add(swizzled(start, row, column * number_bytes)),
                            pair,
                        )
                    };
                }
            }
            fence_async_proxy();
            unsafe { sync_warp(ALL_LANES) };

            let corner = [part, top, chunk_left];
            if self.job.has_c_map == 0 {
                unsafe { self.copy_by_hand::<T>(start, corner) };
            } else if lane == 0 {
                unsafe { bulk_store_box(self.c_map, corner, shared_address(self.room) + start) };
                commit_bulk_stores();
            }
        }
    }

    /// Copies a chunk to a C whose rows the TMA cannot reach, with neighbouring lanes on neighbours.
    ///
    /// # Safety
    /// As for [`send`](Self::send), and the room must hold the chunk from `start` on, whose corner must be inside C.
    #[inline(always)]
    unsafe fn copy_by_hand<T: Output>(&self, start: u32, [part, top, left]: [u32; 3]) {
        let lane = thread::thread_idx_x() % 32;
        let number_bytes = size_of::<T>() as u32;
        let n = self.job.n as usize;
        let first_row = part as usize * self.job.m as usize + top as usize;
        let corner = (self.c.address as *mut T).wrapping_add(first_row * n + left as usize);
        for row in 0..CHUNK_ROWS.min(self.job.m - top) {
            for turn in 0..CHUNK_ROW_BYTES / number_bytes / 32 {
                let column = 32 * turn + lane;
                let number = unsafe {
                    *self.room.add(swizzled(start, row, column * number_bytes)).cast::<T>()
                };
                if left + column < self.job.n {
                    unsafe { *corner.add(row as usize * n + column as usize) = number };
                }
            }
        }
    }
}
