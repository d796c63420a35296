//! The costs by which an answer is judged, graded and set beside the solution.

use gpu::{Counters, Log};

/// Something that an answer spends, and should spend little of.
pub struct Cost {
    /// Its name in `exercises/labs.toml`.
    pub key: &'static str,
    /// Its name for a reader, which follows a number.
    pub words: &'static str,
    /// How to spend less, where the lab has nothing more particular to say.
    pub advice: &'static str,
    pub(crate) source: Source,
}

pub(crate) enum Source {
    /// Each line of a kernel spends its own share.
    Lines(fn(&Counters) -> u64),
    Whole(fn(&Log) -> u64),
}

/// Launches count one after another, since they share the device.
pub const CHAIN: Cost = Cost {
    key: "chain",
    words: "instructions in the longest chain",
    advice: "a launch lasts as long as its busiest thread, so give each thread a smaller share",
    source: Source::Whole(|log| {
        let busiest = log.outcomes.iter().flat_map(|outcome| &outcome.sharing.busiest);
        busiest.map(|thread| thread.instructions).sum()
    }),
};
pub const INSTRUCTIONS: Cost = Cost {
    key: "instructions",
    words: "instructions, over all warps",
    advice: "look for work that a loop repeats, and for idle lanes, as in blocks of under 32 threads",
    source: Source::Lines(|counters| counters.instructions),
};
pub const LOADS: Cost = Cost {
    key: "global_loads",
    words: "global load requests",
    advice: "have all the lanes of a warp load together, and each as much as it can at once",
    source: Source::Lines(|counters| counters.global_load_requests),
};
pub const BYTES_READ: Cost = Cost {
    key: "global_load_bytes",
    words: "bytes read from global memory",
    advice: "read each number once, and keep it in a variable or in shared memory",
    source: Source::Lines(|counters| counters.global_load_bytes),
};
pub const LOAD_SECTORS: Cost = Cost {
    key: "global_load_sectors",
    words: "sectors loaded",
    advice: "keep what is used again, and see that neighbouring threads read neighbouring elements",
    source: Source::Lines(|counters| counters.global_load_sectors),
};
pub const STORES: Cost = Cost {
    key: "global_stores",
    words: "global store requests",
    advice: "have all the lanes of a warp store together",
    source: Source::Lines(|counters| counters.global_store_requests),
};
pub const BYTES_WRITTEN: Cost = Cost {
    key: "global_store_bytes",
    words: "bytes written to global memory",
    advice: "keep a result in a variable until it is finished, and write it once",
    source: Source::Lines(|counters| counters.global_store_bytes),
};
pub const STORE_SECTORS: Cost = Cost {
    key: "global_store_sectors",
    words: "sectors stored",
    advice: "have neighbouring threads write neighbouring elements, and write each only once",
    source: Source::Lines(|counters| counters.global_store_sectors),
};
pub const WAVEFRONTS: Cost = Cost {
    key: "shared_wavefronts",
    words: "shared memory wavefronts",
    advice: "keep a number in a variable if it is used again, and mind the banks",
    source: Source::Lines(|counters| {
        counters.shared_load_wavefronts + counters.shared_store_wavefronts
    }),
};
pub const BANK_CONFLICTS: Cost = Cost {
    key: "bank_conflicts",
    words: "bank conflicts",
    advice: "word n is in bank n % 32, so lay out or pad the tile to give each lane another bank",
    source: Source::Lines(|counters| counters.shared_bank_conflicts),
};
pub const ATOMICS: Cost = Cost {
    key: "global_atomics",
    words: "atomics in global memory",
    advice: "make only those that change something, and let each stand for more of the work",
    source: Source::Lines(|counters| counters.global_atomics),
};
pub const LAUNCHES: Cost = Cost {
    key: "launches",
    words: "launches",
    advice: "each launch has an overhead, so let one do more",
    source: Source::Whole(|log| log.launches().len() as u64),
};
pub const BYTES_COPIED: Cost = Cost {
    key: "bytes_copied",
    words: "bytes copied to or from the host",
    advice: "leave on the device whatever the host need not see",
    source: Source::Whole(|log| log.uploads().iter().chain(&log.downloads()).sum()),
};
pub const HOST_WAITS: Cost = Cost {
    key: "host_waits",
    words: "waits by the host",
    advice: "an ordinary copy waits for the whole queue, so make as few as you can",
    source: Source::Whole(|log| log.waits as u64),
};
pub const IN_LINE: Cost = Cost {
    key: "percent_in_line",
    words: "per cent of the work in one chain of waits",
    advice: "work that need not wait for other work belongs on another stream",
    source: Source::Whole(|log| {
        (100 * log.overlap.longest_chain).checked_div(log.overlap.pieces).unwrap_or(0)
    }),
};

pub const ALL: [&Cost; 15] = [
    &CHAIN,
    &INSTRUCTIONS,
    &LOADS,
    &BYTES_READ,
    &LOAD_SECTORS,
    &STORES,
    &BYTES_WRITTEN,
    &STORE_SECTORS,
    &WAVEFRONTS,
    &BANK_CONFLICTS,
    &ATOMICS,
    &LAUNCHES,
    &BYTES_COPIED,
    &HOST_WAITS,
    &IN_LINE,
];

pub fn named(key: &str) -> Option<&'static Cost> {
    ALL.into_iter().find(|cost| cost.key == key)
}
