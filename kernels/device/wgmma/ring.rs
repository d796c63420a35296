//! The ring of stages in shared memory, of any length.

use super::tensor_tiling::TensorTiling;
use kernel_support::hopper::Mbarrier;

/// The room that one mbarrier takes in shared memory.
const MBARRIER_BYTES: u32 = 8;

/// A thread's place in the ring.
#[derive(Clone, Copy)]
pub struct Place {
    /// The shared address of stage 0.
    pub ring: u32,
    /// The shared address of the mbarriers, of which each stage has two.
    pub mbarriers: u32,
    /// Which stage it is at.
    pub index: u32,
    /// How many times it has gone round, which is the number of both mbarriers' phase.
    pub lap: u32,
}

impl Place {
    /// The shared address of this stage.
    #[inline(always)]
    pub fn stage(self, tiling: TensorTiling) -> u32 {
        self.ring + self.index * tiling.stage_bytes()
    }

    /// The mbarrier whose phase ends when the stage has been filled.
    #[inline(always)]
    pub fn full(self) -> Mbarrier {
        Mbarrier(self.mbarriers + 2 * self.index * MBARRIER_BYTES)
    }

    /// The mbarrier whose phase ends when every consumer in the cluster has finished with the stage.
    #[inline(always)]
    pub fn empty(self) -> Mbarrier {
        Mbarrier(self.mbarriers + (2 * self.index + 1) * MBARRIER_BYTES)
    }

    /// Moves on to the next stage.
    #[inline(always)]
    pub fn advance(&mut self, tiling: TensorTiling) {
        self.index += 1;
        if self.index == tiling.stages() {
            self.index = 0;
            self.lap = self.lap.wrapping_add(1);
        }
    }
}
