//! Which bytes of global memory a launch touched, and from which lines.

use crate::finding::Location;
use crate::launch::AccessKind;
use crate::memory::Region;
use std::collections::BTreeMap;
use std::ops::Range;

/// What one line did to one buffer, in all its threads.
#[derive(Debug, Clone)]
pub struct Reach {
    pub buffer: String,
    pub kind: AccessKind,
    pub location: Location,
    /// Addresses, in order and with gaps between.
    pub spans: Vec<Range<u64>>,
}

impl Reach {
    /// How many bytes both touch.
    pub(crate) fn overlap(&self, other: &Self) -> u64 {
        let within = |span: &Range<u64>| {
            let first = other.spans.partition_point(|theirs| theirs.end <= span.start);
            let near = other.spans[first..].iter().take_while(|theirs| theirs.start < span.end);
            near.map(|theirs| theirs.end.min(span.end) - theirs.start.max(span.start)).sum::<u64>()
        };
        self.spans.iter().map(within).sum()
    }

    pub(crate) fn is_in_buffer_of(&self, address: u64) -> bool {
        self.spans.first().is_some_and(|span| Region::of(span.start) == Region::of(address))
    }

    fn tidy(&mut self) {
        self.spans.sort_unstable_by_key(|span| span.start);
        self.spans.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            kept.end = if joins { kept.end.max(next.end) } else { kept.end };
            joins
        });
    }
}

/// Each reach so far, by its buffer, site and kind.
#[derive(Default)]
pub(crate) struct Footprint(BTreeMap<(u64, u32, u8), Reach>);

impl Footprint {
    pub fn add(
        &mut self,
        (base, site, kind): (u64, u32, AccessKind),
        spans: impl Iterator<Item = Range<u64>>,
        describe: impl FnOnce() -> (String, Location),
    ) {
        let reach = self.0.entry((base, site, kind as u8)).or_insert_with(|| {
            let (buffer, location) = describe();
            Reach { buffer, kind, location, spans: Vec::with_capacity(64) }
        });
        for span in spans {
            if reach.spans.len() == reach.spans.capacity() {
                reach.tidy();
                reach.spans.reserve(reach.spans.len());
            }
            reach.spans.push(span);
        }
    }

    pub fn finish(mut self) -> Vec<Reach> {
        self.0.values_mut().for_each(Reach::tidy);
        self.0.into_values().collect()
    }
}
