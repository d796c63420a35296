//! Bulk copies between global and shared memory: of plain bytes, or of a tensor map's box.

use super::Spot;
use crate::check::{Agent, Cause, Invalid, Place, Slip};
use crate::counters::SECTOR_BYTES;
use crate::exec::step::Step;
use crate::exec::{Running, Stop};
use crate::launch::AccessKind::{self, Read, Write};
use crate::memory::Region;
use crate::program::{Access, BulkCopy, Order, Reg, Side, lanes};
use crate::tensor_map::{CHUNK_BYTES, MAP_BYTES, Swizzle, Tiling};
use std::ops::Range;

const BOX_ALIGNMENT: u64 = 128;
/// A copy counts as one step for so many of its bytes.
const BYTES_A_STEP: u64 = 128;

/// Where each chunk of a copy comes from and goes to.
struct Plan {
    global: Region,
    shared: Spot,
    /// Each chunk's place in the shared storage.
    in_shared: Vec<Range<usize>>,
    /// Its place in the buffer. It is shorter, or empty, past an edge.
    in_global: Vec<Range<usize>>,
}

impl Step<'_, '_> {
    pub(super) fn bulk_copy(&mut self, copy: &BulkCopy, lane: usize) -> Running {
        let (to_shared, to_global) =
            if copy.mbarrier.is_some() { (Write, Read) } else { (Read, Write) };
        let shared = self.lanes_address(&copy.shared, lane);
        let plan = match &copy.global {
            Side::Bytes { start, len } => {
                self.plan_bytes(start, *len, (shared, to_shared), lane)?
            }
            Side::Box { map, corner } => self.plan_box(map, corner, (shared, to_shared), lane)?,
        };
        self.launch.steps += (plan.in_shared.len() * CHUNK_BYTES) as u64 / BYTES_A_STEP;
        let Some(mbarrier) = &copy.mbarrier else {
            let agent = self.stores_of(lane)?;
            self.touch_global(&plan, (Some(agent), lane), to_global)?;
            self.sweep((Some(agent), lane), plan.shared, Read, &plan.in_shared);
            self.copy_out(&plan);
            return Ok(());
        };
        // Whoever waits for one block's bytes knows that they were read, so the thread stands for that.
        self.touch_global(&plan, (None, lane), to_global)?;
        let mbarrier = self.lanes_address(mbarrier, lane);
        let mbarrier = self.mbarrier_spot(mbarrier, 1 << lane)?;
        let ranks = match copy.ranks {
            Some(ranks) => u32::from(self.operand(ranks, lane) as u16),
            None => 1 << plan.shared.rank,
        };
        lanes(ranks).try_for_each(|rank| self.copy_in(&plan, mbarrier, rank, lane))
    }

    fn lanes_address(&mut self, at: &Access, lane: usize) -> u64 {
        at.address(self.operand(at.base, lane))
    }

    fn plan_bytes(
        &mut self,
        start: &Access,
        len: Reg,
        (shared, kind): (u64, AccessKind),
        lane: usize,
    ) -> Running<Plan> {
        let (start, len) =
            (self.lanes_address(start, lane), self.operand(len, lane) as u32 as usize);
        if !start.is_multiple_of(CHUNK_BYTES as u64) || !len.is_multiple_of(CHUNK_BYTES) {
            return Err(self.fail(Slip::Invalid(Invalid::PartOfAChunk), 1 << lane));
        }
        let shared = self.spot(shared, (len as u64, CHUNK_BYTES as u64), kind, 1 << lane)?;
        let global = Region::of(start);
        let chunks = |start: usize| {
            (0..len)
                .step_by(CHUNK_BYTES)
                .map(|at| span(start.wrapping_add(at), CHUNK_BYTES))
                .collect()
        };
        let in_global = chunks(start.wrapping_sub(global.base()) as usize);
        Ok(Plan { global, shared, in_shared: chunks(shared.offset), in_global })
    }

    fn plan_box(
        &mut self,
        map: &Access,
        corner: &[Reg],
        (address, kind): (u64, AccessKind),
        lane: usize,
    ) -> Running<Plan> {
        let map = self.lanes_address(map, lane);
        let map = self.tensor_map(map).filter(|(tiling, _)| tiling.shape.len() == corner.len());
        let Some((tiling, array)) = map else {
            return Err(self.fail(Slip::Invalid(Invalid::NotAMap), 1 << lane));
        };
        let corner: Vec<i64> =
            corner.iter().rev().map(|reg| i64::from(self.operand(*reg, lane) as i32)).collect();
        let last = corner.len() - 1;
        let left = corner[last] * tiling.element_bytes as i64;
        if left % CHUNK_BYTES as i64 != 0 || (kind == Read && corner.iter().any(|at| *at < 0)) {
            return Err(self.fail(Slip::Invalid(Invalid::Corner), 1 << lane));
        }

        let [row_bytes, box_row_bytes] =
            [&tiling.shape, &tiling.box_shape].map(|sides| sides[last] * tiling.element_bytes);
        // With a swizzle, even a short row takes the swizzle's whole width.
        let pitch =
            if tiling.swizzle == Swizzle::None { box_row_bytes } else { tiling.swizzle as usize };
        let rows = tiling.box_bytes() as usize / box_row_bytes;
        let shared = self.spot(address, ((rows * pitch) as u64, BOX_ALIGNMENT), kind, 1 << lane)?;
        let global = Region::of(array);
        let array = array.wrapping_sub(global.base()) as usize;
        let (mut in_shared, mut in_global) = (Vec::new(), Vec::new());
        for row in 0..rows {
            let source_row = row_in_array(&tiling, &corner, row);
            for along in (0..box_row_bytes).step_by(CHUNK_BYTES) {
                let place = tiling.swizzle.place(address + (row * pitch + along) as u64, 0);
                in_shared.push(span(shared.offset + (place - address) as usize, CHUNK_BYTES));
                let column = usize::try_from(left + along as i64).ok().filter(|at| *at < row_bytes);
                in_global.push(source_row.zip(column).map_or(0..0, |(row, column)| {
                    let start =
                        array.wrapping_add(row.wrapping_mul(row_bytes)).wrapping_add(column);
                    // An array of one dimension may end within a chunk, and a store writes it whole.
                    let len = if kind == Read { CHUNK_BYTES } else { row_bytes - column };
                    span(start, len.min(CHUNK_BYTES))
                }));
            }
        }
        // The last line of a narrow swizzle may reach a little past the box.
        let end = in_shared.iter().map(|chunk| chunk.end - shared.offset).max().unwrap_or(0);
        self.spot(address, (end as u64, 1), kind, 1 << lane)?;
        Ok(Plan { global, shared, in_shared, in_global })
    }

    /// A map may be a parameter of the kernel, or lie in global or constant memory.
    fn tensor_map(&self, address: u64) -> Option<(Tiling, u64)> {
        let bytes = match Region::of(address) {
            region @ Region::Param => {
                let offset = usize::try_from(address.checked_sub(region.base())?).ok()?;
                self.launch.parameters.bytes.get(offset..)?.get(..MAP_BYTES)?
            }
            _ => self.launch.memory.try_read(address, MAP_BYTES)?,
        };
        Tiling::of_map(bytes)
    }

    /// Checks and counts the global side of a copy.
    fn touch_global(
        &mut self,
        plan: &Plan,
        (agent, lane): (Option<Agent>, usize),
        kind: AccessKind,
    ) -> Running {
        let chunks: Vec<_> =
            plan.in_global.iter().filter(|chunk| chunk.start != chunk.end).cloned().collect();
        let region = plan.global;
        let len = if matches!(region, Region::Global(_)) { self.extent(region, kind).2 } else { 0 };
        if let Some(chunk) = chunks.iter().find(|chunk| chunk.start.max(chunk.end) as u64 > len) {
            let place = Place { region, kind, bytes: CHUNK_BYTES as u64, element_bytes: 1 };
            self.report(Cause::OutOfBounds(place), chunk.start as i64, 1 << lane);
            return Err(Stop::Reported);
        }
        let Region::Global(id) = region else { return Ok(()) };

        let mut sectors: Vec<u64> =
            chunks.iter().map(|chunk| chunk.start as u64 / SECTOR_BYTES).collect();
        sectors.dedup();
        let bytes = chunks.iter().map(|chunk| chunk.len() as u64).sum();
        self.counters().add_global_request(kind, sectors.len() as u64, bytes);

        if let Some(share) = &mut self.launch.share {
            share.note(id, kind, Order::Plain, chunks.iter().cloned());
        }
        if self.launch.options.checks && self.launch.options.footprint {
            self.add_to_footprint(region, kind, chunks.iter().cloned());
        }
        if kind == Write {
            self.launch.reports.note_store(region, self.site);
        }
        self.sweep(
            (agent, lane),
            Spot { rank: self.rank(), region, start: 0, offset: 0 },
            kind,
            &chunks,
        );
        Ok(())
    }

    fn copy_in(&mut self, plan: &Plan, mbarrier: Spot, rank: usize, lane: usize) -> Running {
        let mbarrier = self.in_block(mbarrier, rank, 1 << lane)?;
        self.check_is_set_up(mbarrier, 1 << lane)?;
        let (agent, bytes) =
            (self.copies_of(mbarrier), (plan.in_shared.len() * CHUNK_BYTES) as u64);
        let to = Spot { rank, ..plan.shared };
        self.sweep((Some(agent), lane), to, Write, &plan.in_shared);
        self.check_phase_is_certain(mbarrier, bytes, lane);
        self.visit(rank, (agent.block, agent.number), agent.time, lane);
        self.launch.reports.note_bulk_copy(to.region);

        let mut shared = std::mem::take(&mut self.block_of(rank).shared);
        let source = self.storage(plan.global);
        for (to, from) in plan.in_shared.iter().zip(&plan.in_global) {
            shared.bytes[to.clone()].fill(0);
            shared.mark_written(to.clone());
            source.into_iter().for_each(|source| shared.copy_from(to.start, source, from.clone()));
        }
        self.block_of(rank).shared = shared;
        if self.has_marks() {
            for (to, from) in plan.in_shared.iter().zip(&plan.in_global) {
                let (marked, from) = self.marked_bytes(plan.global, lane, from.clone());
                let mark = marked.get(from);
                self.block_of(rank).marks.set(to.start as u64..to.end as u64, mark);
            }
        }
        self.deliver(mbarrier, bytes);
        Ok(())
    }

    fn copy_out(&mut self, plan: &Plan) {
        let shared = std::mem::take(&mut self.block.shared);
        for (from, to) in plan.in_shared.iter().zip(&plan.in_global) {
            let from = span(from.start, to.len());
            if self.has_marks() {
                let mark = self.block.marks.get(from.start as u64..from.end as u64);
                let (marked, to) = self.marked_bytes(plan.global, 0, to.clone());
                marked.set(to, mark);
            }
            if let Some(target) = self.storage_mut(plan.global) {
                target.copy_from(to.start, &shared, from);
            }
        }
        self.block.shared = shared;
    }

    /// The agent of the group of stores that a lane is making.
    fn stores_of(&mut self, lane: usize) -> Running<Agent> {
        let thread = self.thread(lane);
        let agent = match self.block.signals.stores.get(&thread) {
            Some(agent) => *agent,
            None => self.new_agent()?,
        };
        self.block.signals.stores.insert(thread, agent);
        Ok(agent)
    }

    pub(super) fn commit_stores(&mut self, mask: u32) {
        for lane in lanes(mask) {
            let thread = self.thread(lane);
            self.block.signals.stores.entry(thread).and_modify(|agent| *agent = agent.next());
        }
    }

    pub(super) fn await_stores(&mut self, latest: u64, mask: u32) {
        for lane in lanes(mask) {
            if let Some(agent) = self.block.signals.stores.get(&self.thread(lane)) {
                self.acquire(&agent.finished_but(latest), 1 << lane);
            }
        }
    }
}

fn span(start: usize, len: usize) -> Range<usize> {
    start..start.wrapping_add(len)
}

/// Which of the array's rows a row of the box is, unless it is past an edge.
fn row_in_array(tiling: &Tiling, corner: &[i64], mut row_in_box: usize) -> Option<usize> {
    let (mut row, mut stride) = (0usize, 1usize);
    for axis in (0..corner.len() - 1).rev() {
        let at = corner[axis] + (row_in_box % tiling.box_shape[axis]) as i64;
        let at = usize::try_from(at).ok().filter(|at| *at < tiling.shape[axis])?;
        row = row.wrapping_add(at.wrapping_mul(stride));
        stride = stride.wrapping_mul(tiling.shape[axis]);
        row_in_box /= tiling.box_shape[axis];
    }
    Some(row)
}
