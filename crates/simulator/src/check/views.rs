//! The parts of buffers that a launch was given. To leave them is a mistake, even within the allocation.

use crate::interface::Kernel;
use crate::memory::{Memory, Region};
use crate::program::{Row, lanes};
use std::collections::BTreeMap;
use std::ops::Range;

pub(super) struct View {
    pub name: String,
    /// From the start of the allocation.
    pub bytes: Range<u64>,
}

/// Only for allocations of which the launch has less than all.
pub(crate) struct Views(BTreeMap<Region, Vec<View>>);

impl Views {
    pub fn new(kernel: &Kernel, memory: &Memory, arguments: &[Vec<u8>]) -> Self {
        let mut views: BTreeMap<Region, Vec<View>> = BTreeMap::new();
        let mut given = memory.given.iter().peekable();
        let mut unbounded = Vec::new();
        for ((parameter, rust), argument) in kernel.parameters_in_rust().zip(arguments) {
            match given.next_if(|span| span.start.to_le_bytes() == argument[..]) {
                Some(span) => {
                    let region = Region::of(span.start);
                    let bytes = span.start - region.base()..span.end - region.base();
                    let name = rust.map_or(&parameter.name, |p| &p.name).clone();
                    views.entry(region).or_default().push(View { name, bytes });
                }
                // A bare address, perhaps in a struct, says nothing of how far it may reach.
                None => {
                    let words = argument.as_chunks().0.iter();
                    unbounded.extend(words.map(|word| Region::of(u64::from_le_bytes(*word))));
                }
            }
        }
        views.retain(|region, views| {
            let is_whole = |view: &View| {
                view.bytes.start == 0
                    && memory.try_read(region.base() + view.bytes.end, 1).is_none()
            };
            !unbounded.contains(region) && !views.iter().any(is_whole)
        });
        Self(views)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lanes of `mask` whose access lies in none of the region's views.
    pub fn misses(&self, region: Region, offsets: &Row, bytes: u64, mask: u32) -> u32 {
        let Some(views) = self.0.get(&region) else { return 0 };
        let is_outside =
            |lane: &usize| views.iter().all(|view| view.distance(offsets[*lane], bytes) > 0);
        lanes(mask).filter(is_outside).fold(0, |all, lane| all | 1 << lane)
    }

    /// The view that an access was most likely meant for.
    pub(super) fn nearest(&self, region: Region, offset: u64, bytes: u64) -> Option<&View> {
        self.0.get(&region)?.iter().min_by_key(|view| view.distance(offset, bytes))
    }
}

impl View {
    /// How far an access sticks out.
    fn distance(&self, offset: u64, bytes: u64) -> u64 {
        self.bytes.start.saturating_sub(offset) + (offset + bytes).saturating_sub(self.bytes.end)
    }
}
