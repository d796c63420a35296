//! What the race check remembers about each cell of memory.
//!
//! A cell is three 4-byte records: the last plain write, and two later accesses that do not
//! conflict with each other. It covers 4 bytes, or 1 in pages that see narrower accesses.

use crate::launch::AccessKind;
use crate::program::{LANES, Scope, Site};
use rustc_hash::FxHashMap;

/// Shadow memory is allocated for this many bytes at a time.
const PAGE_BYTES: usize = 128;

/// One access by a warp. All its lanes' records point to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Event {
    pub block: u32,
    pub time: u32,
    pub site: Site,
    pub warp: u8,
    pub kind: AccessKind,
    /// `None` for a plain access.
    pub scope: Option<Scope>,
}

/// An event's number and a lane; 0 is no access.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Record(u32);

impl Record {
    pub const NONE: Self = Self(0);

    fn event(self) -> usize {
        self.0 as usize / LANES
    }
}

/// The events that some record still points to.
pub(super) struct Events {
    /// Each with the number of its records. Number 0 is not used.
    all: Vec<(Event, u32)>,
    free: Vec<u32>,
    /// The latest event of each site, which the next record is likely to share.
    latest: Vec<u32>,
    /// The memory that the launch's cells take.
    cell_bytes: u64,
}

impl Events {
    pub fn new(sites: usize) -> Self {
        let unused =
            Event { block: 0, time: 0, site: 0, warp: 0, kind: AccessKind::Read, scope: None };
        Self { all: vec![(unused, 0)], free: Vec::new(), latest: vec![0; 2 * sites], cell_bytes: 0 }
    }

    /// The memory that these take, with the cells that point to them.
    pub fn bytes(&self) -> u64 {
        self.cell_bytes + size_of_val(&self.all[..]) as u64
    }

    /// The event, and the thread's number in its block.
    #[inline]
    pub fn get(&self, record: Record) -> Option<(&Event, usize)> {
        let event = &self.all[record.event()].0;
        (record != Record::NONE)
            .then(|| (event, usize::from(event.warp) * LANES + record.0 as usize % LANES))
    }

    #[inline(always)]
    pub fn record(&mut self, event: &Event, lane: usize) -> Record {
        let latest =
            &mut self.latest[2 * event.site as usize + usize::from(event.kind == AccessKind::Read)];
        if !matches!(&self.all[*latest as usize], (found, 1..) if found == event) {
            *latest = self.free.pop().unwrap_or_else(|| {
                self.all.push((*event, 0));
                self.all.len() as u32 - 1
            });
            self.all[*latest as usize].0 = *event;
        }
        self.all[*latest as usize].1 += 1;
        Record(*latest * LANES as u32 + lane as u32)
    }

    fn share(&mut self, record: Record, copies: u32) {
        self.all[record.event()].1 += if record == Record::NONE { 0 } else { copies };
    }

    #[inline]
    pub fn release(&mut self, slot: &mut Record) {
        let record = std::mem::take(slot);
        if record != Record::NONE {
            let count = &mut self.all[record.event()].1;
            *count -= 1;
            if *count == 0 {
                self.free.push(record.event() as u32);
            }
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Cell {
    pub write: Record,
    pub others: [Record; 2],
}

/// The cells of one buffer, or of one block's shared memory.
#[derive(Default)]
pub(crate) struct Shadow {
    pages: Vec<Option<Box<[Cell]>>>,
    pub(super) overflow: Overflow,
}

/// Accesses that did not fit in their cell, by offset.
#[derive(Default)]
pub(super) struct Overflow {
    pub lists: FxHashMap<usize, Vec<Record>>,
    pub len: usize,
    pages_touched: usize,
}

impl Overflow {
    /// Enough that a small launch is checked exactly, and in proportion for a large one.
    pub fn has_room(&self, offset: usize) -> bool {
        self.len < (1 << 14) + 2 * self.pages_touched
            && self.lists.get(&offset).is_none_or(|list| list.len() < 64)
    }
}

impl Shadow {
    pub fn new(bytes: usize) -> Self {
        Self { pages: vec![None; bytes.div_ceil(PAGE_BYTES)], overflow: Overflow::default() }
    }

    /// The cells of an aligned access, the bytes that each covers, and the overflow lists.
    #[inline(always)]
    pub(super) fn cells(
        &mut self,
        offset: usize,
        bytes: usize,
        events: &mut Events,
    ) -> (&mut [Cell], usize, &mut Overflow) {
        let page = self.pages[offset / PAGE_BYTES].get_or_insert_with(|| {
            self.overflow.pages_touched += 1;
            events.cell_bytes += (PAGE_BYTES / 4 * size_of::<Cell>()) as u64;
            vec![Cell::default(); PAGE_BYTES / 4].into()
        });
        if bytes < 4 && page.len() < PAGE_BYTES {
            page.iter()
                .flat_map(|cell| [cell.write, cell.others[0], cell.others[1]])
                .for_each(|record| events.share(record, 3));
            events.cell_bytes += 3 * size_of_val(&page[..]) as u64;
            *page = (0..PAGE_BYTES).map(|byte| page[byte / 4]).collect();
        }
        let shift = if page.len() == PAGE_BYTES { 0 } else { 2 };
        (
            &mut page[(offset % PAGE_BYTES) >> shift..][..bytes >> shift],
            1 << shift,
            &mut self.overflow,
        )
    }

    pub(super) fn cell(&self, offset: usize) -> Option<&Cell> {
        let page = self.pages.get(offset / PAGE_BYTES)?.as_ref()?;
        page.get(offset % PAGE_BYTES * page.len() / PAGE_BYTES)
    }

    pub(super) fn clear(&mut self, events: &mut Events) {
        let cells = self.pages.iter_mut().flatten().flat_map(|page| page.iter_mut());
        cells
            .flat_map(|cell| cell.others.iter_mut().chain([&mut cell.write]))
            .for_each(|record| events.release(record));
        self.overflow
            .lists
            .drain()
            .flat_map(|(_, list)| list)
            .for_each(|mut record| events.release(&mut record));
        self.overflow.len = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_counts_against_the_limit_is_what_the_pages_take() {
        let (mut shadow, mut events) = (Shadow::new(1024), Events::new(1));
        let before = events.bytes();
        for (offset, bytes, in_all) in [(0, 4, 384), (8, 8, 384), (1, 1, 1536), (128, 2, 3072)] {
            shadow.cells(offset, bytes, &mut events);
            assert_eq!(events.bytes() - before, in_all);
        }
    }
}
