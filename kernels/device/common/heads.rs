//! What the host tells the attention kernels, and the sizes of their tiles.

#![allow(dead_code)]

// ANCHOR: heads
/// The shape of one attention. The queries and the output are `count`×`queries`×`size`, and the keys
/// and the values are each `count / group`×`keys`×`size`.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct Heads {
    /// How many heads of queries there are, in the whole batch.
    pub count: u32,
    /// How many of them, side by side, share one head of keys and values.
    pub group: u32,
    /// The queries in a head.
    pub queries: u32,
    /// The keys in a head, each of which has a value.
    pub keys: u32,
    /// The numbers in one query, key or value.
    pub size: u32,
    /// 1 if a query may not see the keys that come after it, and otherwise 0.
    pub is_causal: u32,
    /// What each dot product is multiplied by: 1/√`size`.
    pub scale: f32,
}
// ANCHOR_END: heads

impl Heads {
    // ANCHOR: visible
    /// How many keys that query sees, from the first on. Under a causal mask the last query sees
    /// them all, and each earlier query sees one fewer.
    #[inline(always)]
    pub fn visible(self, query: u32) -> u32 {
        if self.is_causal == 0 {
            return self.keys;
        }
        let later_queries = self.queries.saturating_sub(query + 1);
        self.keys.saturating_sub(later_queries)
    }
    // ANCHOR_END: visible

    // ANCHOR: starts
    /// Where a query starts among all the queries' numbers, and its output among the outputs'.
    #[inline(always)]
    pub fn query_start(self, head: u32, query: u32) -> usize {
        (head as usize * self.queries as usize + query as usize) * self.size as usize
    }

    /// The same for a key or a value. `head` is still the number of a head of queries.
    #[inline(always)]
    pub fn key_start(self, head: u32, key: u32) -> usize {
        let key_head = head / self.group;
        (key_head as usize * self.keys as usize + key as usize) * self.size as usize
    }
    // ANCHOR_END: starts

    // ANCHOR: tile_of
    /// The head and the first query of a `block` that takes so many `queries`. A head's last queries
    /// see the most keys, so they go first, and the grid ends with short jobs.
    #[inline(always)]
    pub fn tile_of(self, block: u32, queries: u32) -> (u32, u32) {
        let tiles = self.queries.div_ceil(queries);
        let tile = tiles - 1 - block % tiles;
        (block / tiles, tile * queries)
    }
    // ANCHOR_END: tile_of
}

/// A block's threads and its queries, and how many keys it takes at a time.
#[derive(Debug, Clone, Copy)]
pub struct Tiles {
    /// The threads in a block.
    pub threads: u32,
    /// The queries that it keeps.
    pub queries: u32,
    /// The keys, and the values, in one tile.
    pub keys: u32,
}

/// For `attention_tiled`.
pub const TILED: Tiles = Tiles { threads: 256, queries: 64, keys: 16 };
/// For `attention_turing`.
pub const TURING: Tiles = Tiles { threads: 128, queries: 64, keys: 64 };
/// For `attention_ampere`.
pub const AMPERE: Tiles = Tiles { threads: 128, queries: 128, keys: 64 };

/// Its shared memory for heads of that `size`: a tile each of queries, keys and values, whose rows
/// have 16 spare bytes.
pub const fn ampere_shared(size: u32) -> u32 {
    (AMPERE.queries + 2 * AMPERE.keys) * (2 * size + 16)
}

/// For `attention_hopper`, with so many warpgroups of `consumers`.
pub const fn hopper(consumers: u32) -> Tiles {
    Tiles { threads: 128 * (consumers + 1), queries: 64 * consumers, keys: 128 }
}

/// Its shared memory: two stages for each of the three tiles, room to align them, and the mbarriers.
pub const fn hopper_shared(size: u32, consumers: u32) -> u32 {
    2 * (hopper(consumers).queries + 2 * hopper(consumers).keys) * 2 * size + 2048
}
