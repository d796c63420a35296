//! Finds pairs of accesses to one place, at least one a write, that nothing puts in order.

use super::agent::{Actor, Agent};
use super::order::{BlockOrder, Released};
use super::shadow::{Cell, Event, Events, Overflow, Record, Shadow};
use super::writers::Writers;
use crate::error::Error;
use crate::finding::Location;
use crate::launch::AccessKind;
use crate::limits;
use crate::memory::Region;
use crate::program::{LANES, Order, Row, Scope, Site, lanes};
use crate::shape::LaunchConfig;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// One warp's access.
pub(crate) struct Accessor {
    pub site: Site,
    pub warp: usize,
    pub kind: AccessKind,
    pub order: Order,
    pub bytes: usize,
}

/// An access to many chunks, none of which crosses a multiple of 16 bytes.
pub(crate) struct Sweep<'s> {
    pub site: Site,
    /// The thread that starts it, and the agent that carries it out if the thread does not.
    pub thread: usize,
    pub agent: Option<Agent>,
    pub kind: AccessKind,
    pub chunks: &'s [Range<usize>],
}

/// The earlier access of a race.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rival {
    pub site: Site,
    pub block: u32,
    pub thread: u32,
    pub kind: AccessKind,
    pub lack: Option<Lack>,
    /// Who made the later access, and who made this one.
    pub actors: [Actor; 2],
}

impl Rival {
    /// Whether either side is a product or a bulk copy.
    pub fn involves_an_agent(&self) -> bool {
        self.actors != [Actor::Thread; 2]
    }
}

/// What is missing from an attempt to order two accesses with atomics.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lack {
    /// Both are atomic, but one only within its block.
    Scope,
    /// The earlier one was released, and nothing has acquired it.
    Acquire,
    /// The later one's block has acquired, and the other block released nothing to it.
    Release,
    /// The later one's block has read an atomic, which may be meant as a flag.
    Fences,
}

pub(crate) struct Races {
    events: Events,
    buffers: FxHashMap<u32, Shadow>,
    released: Released,
    /// With barriers alone, the two readers furthest apart stand for all. With finer ordering, any
    /// one reader may be the one that was left out.
    keeps_every_reader: bool,
}

impl Races {
    pub fn new(sites: usize, keeps_every_reader: bool) -> Self {
        Self {
            events: Events::new(sites),
            buffers: FxHashMap::default(),
            released: Released::default(),
            keeps_every_reader,
        }
    }

    /// Records an access to a region of the given length, and returns the lanes that race.
    pub fn check(
        &mut self,
        accessor: &Accessor,
        (region, len): (Region, usize),
        shared: &mut Shadow,
        order: &mut BlockOrder,
        offsets: &Row,
        mask: u32,
    ) -> Vec<(usize, Rival)> {
        let Accessor { site, warp, kind, bytes, .. } = *accessor;
        let (shadow, mut far, base) = match region {
            Region::Global(id) => (
                self.buffers.entry(id).or_insert_with(|| Shadow::new(len)),
                Some(&mut self.released),
                region.base(),
            ),
            _ => (shared, None, 0),
        };
        let mut found = Vec::new();
        for lane in lanes(mask) {
            let (thread, offset) = (warp * LANES + lane, offsets[lane] as usize);
            let atomic = match accessor.order {
                Order::Atomic { scope, acquires, releases } => Some((scope, acquires, releases)),
                _ => None,
            };
            if let Some((scope, acquires, _)) = atomic.filter(|_| kind != AccessKind::Write) {
                order.observe(thread, base + offsets[lane], scope, acquires, far.as_deref());
            }
            let event = Event {
                block: order.block,
                time: order.time,
                site,
                warp: warp as u8,
                kind,
                scope: atomic.map(|a| a.0),
            };
            let (cells, width, overflow) = shadow.cells(offset, bytes, &mut self.events);
            let mut visit = Visit {
                events: &mut self.events,
                order,
                event,
                thread,
                actor: thread,
                keeps_every_reader: self.keeps_every_reader,
            };
            for (index, cell) in cells.iter_mut().enumerate() {
                visit.find_rivals(cell, overflow, offset + index * width, |rival| {
                    found.push((lane, rival))
                });
                visit.record(cell, overflow, offset + index * width);
            }
            if let Some((scope, _, releases)) = atomic.filter(|_| kind != AccessKind::Read) {
                order.publish(thread, base + offsets[lane], scope, releases, far.as_deref_mut());
            }
        }
        found
    }

    /// As [`check`](Self::check), but it gives an offset and a rival for each line that it races with.
    pub fn sweep(
        &mut self,
        sweep: &Sweep,
        (region, len): (Region, usize),
        shared: &mut Shadow,
        order: &BlockOrder,
    ) -> Vec<(usize, Rival)> {
        let Sweep { site, thread, agent, kind, chunks } = *sweep;
        let shadow = match region {
            Region::Global(id) => self.buffers.entry(id).or_insert_with(|| Shadow::new(len)),
            _ => shared,
        };
        let Agent { block, number: actor, time } =
            agent.unwrap_or(Agent { block: order.block, number: thread, time: order.time });
        let event = Event { block, time, site, warp: (actor / LANES) as u8, kind, scope: None };
        let mut found: Vec<(usize, Rival)> = Vec::new();
        for chunk in chunks {
            let (cells, width, overflow) = shadow.cells(chunk.start, chunk.len(), &mut self.events);
            let events = &mut self.events;
            let mut visit = Visit { events, order, event, thread, actor, keeps_every_reader: true };
            for (cell, offset) in cells.iter_mut().zip((chunk.start..).step_by(width)) {
                visit.find_rivals(cell, overflow, offset, |rival| {
                    if found.iter().all(|(_, known)| known.site != rival.site) {
                        found.push((offset, rival));
                    }
                });
                visit.record(cell, overflow, offset);
            }
        }
        // Of a tile's last writer and its readers, the readers say more.
        found.sort_by_key(|(_, rival)| rival.kind != AccessKind::Read);
        found
    }

    /// A line on which a thread, and not an agent, last wrote one of these `chunks`.
    pub fn written_by_a_thread(&self, shared: &Shadow, chunks: &[Range<usize>]) -> Option<Site> {
        let mut writes =
            chunks.iter().filter_map(|chunk| self.events.get(shared.cell(chunk.start)?.write));
        writes.find(|(_, actor)| Actor::of(*actor) == Actor::Thread).map(|(event, _)| event.site)
    }

    pub fn is_over_its_limit(&self) -> bool {
        self.events.bytes() > limits::CHECK_BYTES
    }

    pub fn limit() -> Error {
        Error::Limit(format!(
            "checking this launch for races needs more than the simulator's {} bytes; launch it on less data",
            limits::CHECK_BYTES
        ))
    }

    /// Forgets a finished block's shared memory.
    pub fn clear(&mut self, shared: &mut Shadow) {
        shared.clear(&mut self.events);
    }

    pub fn into_writers(self, sites: Vec<Location>, config: LaunchConfig) -> Writers {
        Writers(Some(Box::new((self.events, self.buffers, sites, config))))
    }
}

/// One thread's access, as it passes over its cells.
struct Visit<'v> {
    events: &'v mut Events,
    order: &'v BlockOrder,
    event: Event,
    thread: usize,
    /// Who makes the access: that thread, or an agent that it has started.
    actor: usize,
    keeps_every_reader: bool,
}

impl Visit<'_> {
    #[inline(always)]
    fn find_rivals(
        &self,
        cell: &Cell,
        overflow: &Overflow,
        offset: usize,
        mut found: impl FnMut(Rival),
    ) {
        for record in [cell.write, cell.others[0], cell.others[1]] {
            if self.races_with(record) {
                self.rival(record).into_iter().for_each(&mut found);
            }
        }
        if overflow.len > 0 {
            let further = overflow.lists.get(&offset).into_iter().flatten().copied();
            let racing = further.filter(|record| self.races_with(*record));
            racing.filter_map(|record| self.rival(record)).for_each(found);
        }
    }

    #[inline(always)]
    fn races_with(&self, record: Record) -> bool {
        self.events.get(record).is_some_and(|(other, thread)| {
            conflict(&self.event, other)
                && !self.order.is_after(self.thread, other.block, thread, other.time)
        })
    }

    #[cold]
    fn rival(&self, record: Record) -> Option<Rival> {
        let (other, thread) = self.events.get(record)?;
        Some(Rival {
            site: other.site,
            block: other.block,
            thread: thread as u32,
            kind: other.kind,
            lack: self.lack(other, thread),
            actors: [self.actor, thread].map(Actor::of),
        })
    }

    #[cold]
    fn lack(&self, other: &Event, thread: usize) -> Option<Lack> {
        let may_follow_a_flag = self.order.has_read_an_atomic && self.event.kind != other.kind;
        match (self.event.scope, other.scope) {
            (Some(_), Some(_)) => Some(Lack::Scope),
            _ if self.order.lacks_only_a_fence(self.thread, other.block, thread, other.time) => {
                Some(Lack::Acquire)
            }
            (None, None) if may_follow_a_flag => {
                let has_done_its_part = self.order.has_acquired && other.block != self.event.block;
                Some(if has_done_its_part { Lack::Release } else { Lack::Fences })
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn record(&mut self, cell: &mut Cell, overflow: &mut Overflow, offset: usize) {
        let lane = self.actor % LANES;
        // A plain write that was ordered after everything stands for all of it.
        if self.event.kind == AccessKind::Write && self.event.scope.is_none() {
            let Cell { write, others: [first, second] } = cell;
            for record in [first, second, write] {
                self.events.release(record);
            }
            cell.write = self.events.record(&self.event, lane);
            for mut record in (overflow.len > 0)
                .then(|| overflow.lists.remove(&offset))
                .flatten()
                .unwrap_or_default()
            {
                self.events.release(&mut record);
                overflow.len -= 1;
            }
            return;
        }
        let first = self.distance_unless_covered(cell.others[0]);
        let second = first.and_then(|_| self.distance_unless_covered(cell.others[1]));
        let (first, second) = match [first, second] {
            [Some(first), Some(second)] => (first, second),
            [first, _] => {
                let slot = &mut cell.others[usize::from(first.is_some())];
                self.events.release(slot);
                *slot = self.events.record(&self.event, lane);
                return;
            }
        };
        let is_mixed = first == Distance::OtherKind || second == Distance::OtherKind;
        if (self.keeps_every_reader || is_mixed) && overflow.has_room(offset) {
            let list = overflow.lists.entry(offset).or_default();
            match list.iter_mut().find(|record| self.distance_unless_covered(**record).is_none()) {
                Some(slot) => {
                    self.events.release(slot);
                    *slot = self.events.record(&self.event, lane);
                }
                None => {
                    list.push(self.events.record(&self.event, lane));
                    overflow.len += 1;
                }
            }
        } else if let [Some(a), Some(b)] = cell.others.map(|record| self.events.get(record))
            && first > Distance::between(a, b)
        {
            self.events.release(&mut cell.others[1]);
            cell.others[1] = self.events.record(&self.event, lane);
        }
    }

    /// `None` if the slot is empty, or whatever races with its access would race with this one too.
    #[inline(always)]
    fn distance_unless_covered(&self, record: Record) -> Option<Distance> {
        let (other, thread) = self.events.get(record)?;
        let distance = Distance::between((&self.event, self.thread), (other, thread));
        let is_covered = || {
            (other.block, thread) == (self.event.block, self.actor)
                || self.order.is_after(self.thread, other.block, thread, other.time)
        };
        (distance == Distance::OtherKind || !is_covered()).then_some(distance)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    SameWarp,
    SameBlock,
    OtherBlock,
    OtherKind,
}

impl Distance {
    #[inline]
    fn between((a, _): (&Event, usize), (b, _): (&Event, usize)) -> Self {
        if (a.kind == AccessKind::Read, a.scope) != (b.kind == AccessKind::Read, b.scope) {
            Self::OtherKind
        } else if a.block != b.block {
            Self::OtherBlock
        } else if a.warp != b.warp {
            Self::SameBlock
        } else {
            Self::SameWarp
        }
    }
}

#[inline]
fn conflict(a: &Event, b: &Event) -> bool {
    let both_atomic = match (a.scope, b.scope) {
        (Some(Scope::Device), Some(Scope::Device)) => true,
        (Some(_), Some(_)) => a.block == b.block,
        _ => false,
    };
    (a.kind != AccessKind::Read || b.kind != AccessKind::Read) && !both_atomic
}
