//! How much of the work on a device's streams was free to run at the same time.

use crate::streams::Stamp;

/// A *piece* is a launch, an upload or a download. It waits for those before it on its stream, for
/// the events that its stream waits for, and for whatever the host had waited for when it was queued.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Overlap {
    pub pieces: u64,
    /// The most pieces of which each waits for the one before. The rest may run beside those.
    pub longest_chain: u64,
}

/// Works out an [`Overlap`], from the pieces in the order that they were queued.
#[derive(Default)]
pub struct Timeline {
    /// For each stream, its pieces' places in the queue, and the longest chain that each ends.
    streams: Vec<Vec<(u64, u64)>>,
    /// The chain that all later pieces wait for.
    floor: u64,
    overlap: Overlap,
}

impl Timeline {
    pub fn add(&mut self, stamp: &Stamp) {
        let mut before = self.floor;
        for (stream, pieces) in self.streams.iter().enumerate() {
            let awaited = pieces.partition_point(|(place, _)| *place <= stamp.seen(stream));
            if let Some((_, chain)) = pieces[..awaited].last() {
                before = before.max(*chain);
            }
        }
        self.streams.resize(self.streams.len().max(stamp.stream + 1), Vec::new());
        self.streams[stamp.stream].push((stamp.seen(stamp.stream), before + 1));
        self.overlap.pieces += 1;
        self.overlap.longest_chain = self.overlap.longest_chain.max(before + 1);
    }

    /// The host waits for every stream, as it does when it frees memory.
    pub fn wait_for_all(&mut self) {
        self.floor = self.overlap.longest_chain;
    }

    pub fn overlap(&self) -> Overlap {
        self.overlap
    }
}
