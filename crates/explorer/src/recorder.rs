//! Turns what the simulator does into steps: one warp, on one statement.

use crate::buffer::{Buffer, Cell, SECTOR_BYTES, Touch};
use crate::listing::{Source, Statement};
use serde::Serialize;
use simulator::watch::{Area, Event, Lanes, Request};
use simulator::{AccessKind, Memory};
use std::collections::{BTreeMap, BTreeSet};

/// Steps are kept until there are so many, or until they have touched so many words of memory.
const MOST_STEPS: usize = 20_000;
const MOST_TOUCHES: usize = 40_000;
/// Steps that are to show a mistake start so long before it, which is within both of those limits.
const RUN_UP: usize = 15_000;
const BANKS: u64 = 32;

/// The part of a launch to keep, where it is too large to keep whole.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Focus {
    /// The steps start in this block, and not before this time on the recorder's clock.
    pub block: u32,
    pub time: usize,
    /// A cell that must be drawn.
    pub address: Option<u64>,
}

#[derive(Serialize)]
pub struct Step {
    /// Its lines, as places in the listing.
    pub lines: Statement,
    pub block: u32,
    pub warp: u32,
    /// A bit for each lane that runs the statement.
    pub lanes: u32,
    pub accesses: Vec<Access>,
    /// The lanes that it leaves waiting at a barrier.
    pub waits: u32,
    /// Whether the block's barrier opens after it.
    pub opens: bool,
    /// Each warp of the block that has lanes finishing after it, and those lanes.
    pub ends: Vec<(u32, u32)>,
    pub mistakes: Vec<Mistake>,
}

#[derive(Serialize)]
pub struct Access {
    pub buffer: usize,
    pub writes: bool,
    /// A thread's number in its block, a cell that it touches, and what that cell then holds.
    pub cells: Vec<(u32, u64, String)>,
    /// "reads", "writes" or "updates".
    pub verb: &'static str,
    /// Such as "2 sectors (0, 1)".
    pub cost: String,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Mistake {
    pub kind: &'static str,
    /// A bit for each lane that made it.
    pub lanes: u32,
    /// The buffer and the cell, if it was an access to one.
    pub cell: Option<(usize, u64)>,
}

/// A bit for each lane of a warp that waits at the barrier, and for each that has finished.
#[derive(Default, Serialize)]
pub struct Standing {
    waiting: u32,
    finished: u32,
}

pub struct Recorder<'r> {
    source: &'r Source,
    /// As it was before the launch.
    memory: &'r Memory,
    focus: Focus,
    pub buffers: Vec<Buffer>,
    pub steps: Vec<Step>,
    /// Whether the launch went on after the last step.
    pub is_cut: bool,
    /// Where the first mistake of each kind was made.
    pub first_mistakes: Vec<(&'static str, Focus)>,
    /// Who ran the latest instruction, and in which statement.
    latest: Option<(Lanes, Statement)>,
    touches: usize,
    /// It counts instructions, and words of memory touched.
    clock: usize,
    /// How the first stepped block's warps stand before the first step, if it had started by then.
    pub warps_before: BTreeMap<u32, Standing>,
}

impl<'r> Recorder<'r> {
    /// The `arguments` are drawn whether or not the kernel touches them.
    pub fn new(source: &'r Source, memory: &'r Memory, arguments: &[Area], focus: Focus) -> Self {
        let buffer = |area: &Area| Buffer::new(area.clone(), memory, focus.address);
        Self {
            source,
            memory,
            focus,
            buffers: arguments.iter().map(buffer).collect(),
            steps: Vec::new(),
            is_cut: false,
            first_mistakes: Vec::new(),
            latest: None,
            touches: 0,
            clock: 0,
            warps_before: BTreeMap::new(),
        }
    }

    pub fn note(&mut self, event: Event) {
        self.clock += usize::from(matches!(event, Event::Runs { .. }));
        if self.steps.is_empty() {
            self.note_before_the_steps(&event);
        }
        match event {
            Event::Runs { who, location } if !self.is_cut => {
                self.latest = self.source.statement_at(location).map(|statement| (who, statement));
                if self.latest.as_ref().is_some_and(|(_, at)| !self.source.is_frame(at)) {
                    self.step();
                }
            }
            Event::Request(request) => self.note_request(request),
            Event::Mistake { who, kind, address } => self.note_mistake(who, kind.name(), address),
            Event::Waits(who) => self.step().into_iter().for_each(|step| step.waits |= who.mask),
            Event::BarrierOpens { block } => {
                if let Some(step) = self.last_step(|step| step.block == block) {
                    step.opens = true;
                }
            }
            Event::Ends(who) => {
                if let Some(step) = self.last_step(|step| step.block == who.block) {
                    step.ends.push((who.warp, who.mask));
                }
            }
            _ => {}
        }
    }

    fn note_before_the_steps(&mut self, event: &Event) {
        let (warps, first_block) = (&mut self.warps_before, self.focus.block);
        match *event {
            Event::Runs { who, .. } if who.block == first_block && self.clock < self.focus.time => {
                warps.entry(who.warp).or_default();
            }
            Event::Waits(who) if who.block == first_block => {
                warps.entry(who.warp).or_default().waiting |= who.mask;
            }
            Event::Ends(who) if who.block == first_block => {
                warps.entry(who.warp).or_default().finished |= who.mask;
            }
            Event::BarrierOpens { block } if block == first_block => {
                warps.values_mut().for_each(|warp| warp.waiting = 0);
            }
            _ => {}
        }
    }

    /// The step that the latest instruction belongs to, which may be a new one; none if it is not kept.
    fn step(&mut self) -> Option<&mut Step> {
        let (Lanes { block, warp, mask }, lines) = self.latest.clone()?;
        let is_early = block < self.focus.block || self.clock < self.focus.time;
        if self.is_cut || self.steps.is_empty() && is_early {
            return None;
        }
        let goes_on = |step: &Step| {
            (step.block, step.warp, &step.lines) == (block, warp, &lines) && !step.opens
        };
        let is_new = !self.steps.last().is_some_and(goes_on);
        // One statement can hold a loop that never ends, so even that is cut in the end.
        let most_touches = if is_new { MOST_TOUCHES } else { 2 * MOST_TOUCHES };
        self.is_cut = self.touches >= most_touches || is_new && self.steps.len() == MOST_STEPS;
        if self.is_cut {
            return None;
        }
        if is_new {
            let (accesses, ends, mistakes) = Default::default();
            let (lanes, waits, opens) = (0, 0, false);
            self.steps.push(Step {
                lines,
                block,
                warp,
                lanes,
                accesses,
                waits,
                opens,
                ends,
                mistakes,
            });
        }
        let step = self.steps.last_mut()?;
        step.lanes |= mask;
        Some(step)
    }

    /// The latest step that `is_wanted`; none once the steps are cut, for what happens then is in no step.
    fn last_step(&mut self, is_wanted: impl Fn(&Step) -> bool) -> Option<&mut Step> {
        if self.is_cut {
            return None;
        }
        self.steps.iter_mut().rfind(|step| is_wanted(step))
    }

    fn note_request(&mut self, request: Request) {
        let Request { who, kind, area, parts, .. } = &request;
        let known = self.buffers.iter().position(|buffer| buffer.address == area.address);
        let number = known.unwrap_or_else(|| {
            self.buffers.push(Buffer::new(area.clone(), self.memory, self.focus.address));
            self.buffers.len() - 1
        });
        let is_kept = self.step().is_some();
        let (buffer, writes) = (&mut self.buffers[number], *kind != AccessKind::Read);
        let mut cells = Vec::new();
        for part in parts {
            let thread = 32 * who.warp + part.lane;
            cells.extend(buffer.cells_of(part).into_iter().map(|(at, value)| (thread, at, value)));
        }
        if !buffer.is_shared || who.block == self.focus.block {
            for (thread, at, value) in &cells {
                let by = Some(Touch { block: who.block, thread: *thread, writes });
                let (at, cell) = ((at - buffer.first) as usize, Cell { value: value.clone(), by });
                if self.steps.is_empty() {
                    buffer.start[at] = cell.clone();
                }
                buffer.end[at] = cell;
            }
        }
        let size = parts.iter().map(|part| part.bytes.len().div_ceil(4)).sum::<usize>();
        self.clock += size;
        if let Some(step) = self.steps.last_mut().filter(|_| is_kept) {
            self.touches += size;
            let verb = match kind {
                AccessKind::Read => "reads",
                AccessKind::Write => "writes",
                AccessKind::Atomic => "updates",
            };
            step.accesses.push(Access {
                buffer: number,
                writes,
                cells,
                verb,
                cost: cost_of(&request),
            });
        }
    }

    fn note_mistake(&mut self, who: Lanes, kind: &'static str, address: Option<u64>) {
        if self.first_mistakes.iter().all(|(known, _)| *known != kind) {
            let time = self.clock.saturating_sub(RUN_UP);
            self.first_mistakes.push((kind, Focus { block: who.block, time, address }));
        }
        let in_buffer =
            |(number, buffer): (usize, &Buffer)| Some((number, buffer.cell_at(address?)?));
        let mistake = Mistake {
            kind,
            lanes: who.mask,
            cell: self.buffers.iter().enumerate().find_map(in_buffer),
        };
        let step = self.last_step(|step| (step.block, step.warp) == (who.block, who.warp));
        if let Some(step) = step.filter(|step| !step.mistakes.contains(&mistake)) {
            step.mistakes.push(mistake);
        }
    }
}

fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as `3 sectors (0, 1, 2)`. A long list is given by its ends.
fn listed(units: &BTreeSet<u64>, noun: &str) -> String {
    let mut list: Vec<String> = units.iter().map(u64::to_string).collect();
    if list.len() > 6 {
        list.splice(3..list.len() - 1, ["…".into()]);
    }
    format!("{} ({})", count(units.len() as u64, noun), list.join(", "))
}

fn cost_of(Request { kind, area, cost, parts, .. }: &Request) -> String {
    if *kind == AccessKind::Atomic {
        return count(parts.len() as u64, "atomic");
    }
    let spans = parts.iter().map(|part| part.offset..part.offset + part.bytes.len() as u64);
    let used: BTreeSet<u64> = spans.flatten().collect();
    if area.is_shared {
        let banks = listed(&used.iter().map(|byte| byte / 4 % BANKS).collect(), "bank");
        return format!("{} on {banks}", count(*cost, "wavefront"));
    }
    let sectors = listed(&used.iter().map(|byte| byte / SECTOR_BYTES).collect(), "sector");
    let moved = cost * SECTOR_BYTES;
    match moved.saturating_sub(used.len() as u64) {
        0 => sectors,
        wasted => format!("{sectors}, with {wasted} of {moved} bytes in vain"),
    }
}
