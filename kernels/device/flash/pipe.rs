//! Two stages of shared memory, which the producer fills while the consumers use the other.

use cuda_std::thread;
use kernel_support::hopper::{MapAddress, Mbarrier, bulk_copy_box};

/// A bulk copy brings a box whose rows are 64 numbers,
pub const BOX_COLUMNS: u32 = 64;
/// or 128 bytes.
pub const ROW_BYTES: u32 = 128;
const STAGES: u32 = 2;
/// Each stage has two mbarriers of 8 bytes.
pub const MBARRIER_BYTES: u32 = STAGES * 2 * 8;

// ANCHOR: pipe
/// One thread's view of the stages for the queries, the keys or the values.
#[derive(Clone, Copy)]
pub struct Pipe {
    /// The shared address of the first stage, and that of the mbarriers.
    pub stages: u32,
    pub mbarriers: u32,
    /// A tile has so many rows, and is so many boxes wide. One box follows another.
    pub rows: u32,
    pub boxes: u32,
    /// How many tiles this thread has finished with.
    pub passed: u32,
}
// ANCHOR_END: pipe

impl Pipe {
    /// The bytes in one box of a tile.
    #[inline(always)]
    pub fn box_bytes(self) -> u32 {
        self.rows * ROW_BYTES
    }

    /// The shared address that follows the last stage.
    #[inline(always)]
    pub fn end(self) -> u32 {
        self.stages + STAGES * self.boxes * self.box_bytes()
    }

    #[inline(always)]
    fn tile(self) -> u32 {
        self.stages + self.passed % STAGES * self.boxes * self.box_bytes()
    }

    /// The mbarrier whose phase ends when this stage has been filled.
    #[inline(always)]
    fn full(self) -> Mbarrier {
        Mbarrier(self.mbarriers + self.passed % STAGES * 16)
    }

    /// The one whose phase ends when every consumer has finished with it.
    #[inline(always)]
    fn empty(self) -> Mbarrier {
        Mbarrier(self.full().0 + 8)
    }

    /// Sets up the mbarriers, for so many `warps` of consumers.
    ///
    /// # Safety
    /// One thread makes this call, and a barrier must follow.
    #[inline(always)]
    pub unsafe fn init(self, warps: u32) {
        for passed in 0..STAGES {
            let stage = Self { passed, ..self };
            unsafe { stage.full().init(1) };
            unsafe { stage.empty().init(warps) };
        }
    }

    // ANCHOR: use_pipe
    /// Waits for an empty stage, and starts to fill it from that `head` and that `row` on.
    ///
    /// # Safety
    /// Only the producer may make this call. The map's box must be a box of this pipe's.
    #[inline(always)]
    pub unsafe fn send(&mut self, map: MapAddress, head: u32, row: u32) {
        let lap = self.passed / STAGES;
        unsafe { self.empty().wait(lap.wrapping_sub(1)) };
        unsafe { self.full().arrive_expecting(self.boxes * self.box_bytes()) };
        for i in 0..self.boxes {
            let to = self.tile() + i * self.box_bytes();
            unsafe { bulk_copy_box(to, map, [head, row, i * BOX_COLUMNS], self.full()) };
        }
        self.passed += 1;
    }

    /// Waits for the next tile, and returns its shared address.
    ///
    /// # Safety
    /// The producer must send one.
    #[inline(always)]
    pub unsafe fn receive(self) -> u32 {
        unsafe { self.full().wait(self.passed / STAGES) };
        self.tile()
    }

    /// Gives that tile's stage back.
    ///
    /// # Safety
    /// The whole warp must make this call, once its products from the tile are over.
    #[inline(always)]
    pub unsafe fn release(&mut self) {
        if thread::thread_idx_x().is_multiple_of(32) {
            unsafe { self.empty().arrive() };
        }
        self.passed += 1;
    }
    // ANCHOR_END: use_pipe
}
