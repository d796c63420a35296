//! How the library's product for Hopper cuts up its work. The host needs to know too.

#![allow(dead_code)]

/// One bulk copy brings a square box of this side, whose rows are 128 bytes.
pub const BOX: u32 = 64;
/// The bytes in a box.
pub const BOX_BYTES: u32 = BOX * BOX * 2;
/// A warp sends its part of C out in chunks of so many rows,
pub const CHUNK_ROWS: u32 = 16;
/// each of so many bytes.
pub const CHUNK_ROW_BYTES: u32 = 128;
/// A warp has room for two chunks, and fills one while the other leaves.
pub const OUTBOX_BYTES: u32 = 2 * CHUNK_ROWS * CHUNK_ROW_BYTES;
/// The shared memory of one multiprocessor that its blocks can have.
const SHARED_BYTES: u32 = 226 << 10;
/// Room to align the ring, and for the mbarriers.
const SPARE_BYTES: u32 = 2048;

/// The size of a block's tile of C, and of its cluster.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TensorTiling {
    /// The tile has so many boxes' worth of rows, and a warpgroup for each.
    pub down: u32,
    /// The tile has so many boxes' worth of columns.
    pub across: u32,
    /// So many blocks, one above another, share each tile of B.
    pub cluster: u32,
    /// So many blocks fit on one multiprocessor.
    pub resident: u32,
}

impl TensorTiling {
    /// The warps that multiply.
    pub const fn consumers(self) -> u32 {
        4 * self.down
    }

    /// The threads in a block: those warps, and one more that orders the copies.
    pub const fn threads(self) -> u32 {
        32 * (self.consumers() + 1)
    }

    /// A stage is a tile of A, and then a tile of B.
    pub const fn stage_bytes(self) -> u32 {
        (self.down + self.across) * BOX_BYTES
    }

    /// As many stages as fit.
    pub const fn stages(self) -> u32 {
        let room = SHARED_BYTES / self.resident - self.consumers() * OUTBOX_BYTES - SPARE_BYTES;
        room / self.stage_bytes()
    }

    /// All the shared memory that a block needs.
    pub const fn shared_bytes(self) -> u32 {
        self.stages() * self.stage_bytes() + self.consumers() * OUTBOX_BYTES + SPARE_BYTES
    }

    /// The rows and the columns of C that a cluster makes at once.
    pub const fn cluster_tile(self) -> (u32, u32) {
        (self.cluster * self.down * BOX, self.across * BOX)
    }
}

/// The tilings that are compiled, largest first.
pub const TILINGS: [TensorTiling; 6] = [
    TensorTiling { down: 2, across: 4, cluster: 2, resident: 1 },
    TensorTiling { down: 2, across: 3, cluster: 2, resident: 1 },
    TensorTiling { down: 2, across: 2, cluster: 1, resident: 1 },
    TensorTiling { down: 2, across: 1, cluster: 1, resident: 2 },
    TensorTiling { down: 1, across: 2, cluster: 1, resident: 1 },
    TensorTiling { down: 1, across: 1, cluster: 1, resident: 2 },
];
