//! What a kernel cost, in the units that NVIDIA's profiler uses.

use crate::launch::AccessKind;
use crate::program::{LANES, Row, lanes};
use std::ops::AddAssign;

macro_rules! counters {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// A *request* is one load or store by one warp.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
        pub struct Counters {
            $($(#[$doc])* pub $name: u64,)*
        }

        impl Counters {
            /// Each counter with its name.
            pub fn named(&self) -> Vec<(&'static str, u64)> {
                vec![$((stringify!($name), self.$name)),*]
            }
        }

        impl AddAssign for Counters {
            fn add_assign(&mut self, other: Self) {
                $(self.$name += other.$name;)*
            }
        }
    };
}

counters! {
    /// Instructions, each counted once a warp.
    instructions,
    global_load_requests,
    /// The 32-byte pieces of global memory that each request touched, summed.
    global_load_sectors,
    /// The bytes that threads asked for.
    global_load_bytes,
    global_store_requests,
    global_store_sectors,
    global_store_bytes,
    shared_load_requests,
    /// The turns that shared memory needed to serve each request, summed.
    shared_load_wavefronts,
    shared_store_requests,
    shared_store_wavefronts,
    /// Wavefronts beyond the fewest that a request of that width needs.
    shared_bank_conflicts,
    constant_load_requests,
    /// The different addresses in each request, summed. Constant memory serves them one at a time.
    constant_load_addresses,
    branches,
    /// Branches at which a warp's threads went different ways.
    divergent_branches,
    /// Counted once a thread.
    atomics,
    /// Those of the atomics that are in global memory.
    global_atomics,
    /// Counted once a thread; a fused multiply-add is two.
    flops,
    /// `mma` instructions, each counted once a warp.
    matrix_products,
}

impl Counters {
    /// Counts one load or one store in global memory.
    #[inline]
    pub(crate) fn add_global_request(&mut self, kind: AccessKind, sectors: u64, bytes: u64) {
        if kind == AccessKind::Read {
            self.global_load_requests += 1;
            self.global_load_sectors += sectors;
            self.global_load_bytes += bytes;
        } else {
            self.global_store_requests += 1;
            self.global_store_sectors += sectors;
            self.global_store_bytes += bytes;
        }
    }
}

pub(crate) const SECTOR_BYTES: u64 = 32;
const BANKS: usize = 32;

/// How many different sectors the lanes in `mask` touch. An aligned access never spans two.
/// A dense request leaves no gap between its ends.
pub(crate) fn sectors(offsets: &Row, mask: u32, is_dense: bool) -> u64 {
    if is_dense {
        return sectors_of_span(offsets[0], offsets[LANES - 1]);
    }
    let (mut seen, mut count, mut highest) = ([0; LANES], 0, 0);
    for lane in lanes(mask) {
        let sector = offsets[lane] / SECTOR_BYTES;
        if count == 0 || sector > highest || (sector < highest && !seen[..count].contains(&sector))
        {
            seen[count] = sector;
            count += 1;
            highest = highest.max(sector);
        }
    }
    count as u64
}

/// The sectors from one byte to another, both included.
pub(crate) fn sectors_of_span(first: u64, last: u64) -> u64 {
    last / SECTOR_BYTES - first / SECTOR_BYTES + 1
}

/// How many different addresses the lanes in `mask` ask for.
pub(crate) fn addresses(offsets: &Row, mask: u32) -> u64 {
    let is_first =
        |lane: &usize| lanes(mask).find(|other| offsets[*other] == offsets[*lane]) == Some(*lane);
    lanes(mask).filter(is_first).count() as u64
}

/// The wavefronts of one shared request, and how many of them are bank conflicts.
///
/// A wavefront carries one word from each bank. 8-byte accesses are served half a warp at a time
/// and 16-byte ones a quarter, but a load takes twice as many lanes at once where neighbouring
/// lanes ask for the same address in pairs.
pub(crate) fn wavefronts(offsets: &Row, mask: u32, bytes: u64, is_load: bool) -> (u64, u64) {
    let mut group = LANES / bytes.div_ceil(4).min(4) as usize;
    let is_paired = |flip: usize| {
        lanes(mask)
            .all(|lane| mask >> (lane ^ flip) & 1 == 0 || offsets[lane] == offsets[lane ^ flip])
    };
    if group < LANES && is_load && (is_paired(1) || is_paired(2)) {
        group *= 2;
    }
    let (mut total, mut fewest) = (0, 0);
    for first in (0..LANES).step_by(group) {
        let part = mask & (u32::MAX >> (LANES - group)) << first;
        total += deepest_bank(offsets, part);
        fewest += u64::from(part != 0);
    }
    (total, total - fewest)
}

/// The most different words asked of one bank. Aligned accesses of one width that meet in one bank
/// meet in all theirs, so each lane's first word decides.
fn deepest_bank(offsets: &Row, mask: u32) -> u64 {
    let mut askers = [0u32; BANKS];
    for lane in lanes(mask) {
        let word = offsets[lane] / 4;
        let bank = &mut askers[word as usize % BANKS];
        if !lanes(*bank).any(|other| offsets[other] / 4 == word) {
            *bank |= 1 << lane;
        }
    }
    askers.iter().map(|bank| u64::from(bank.count_ones())).max().unwrap_or(0)
}
