//! Hopper's instructions, in which hardware works beside the threads.
//!
//! A bulk copy or a product is carried out when it starts. The checks know better: its accesses are
//! those of an [`Agent`], which a thread is ordered after only once it has waited.

mod barrier;
mod bulk;
mod mbarrier;
mod wgmma;

use super::block::Common;
use super::step::{Next, Step};
use super::{Launch, Running, Stop};
use crate::check::{Agent, Awaited, Cause, Clock, Incident, Invalid, Place, Slip, Sweep};
use crate::error::Error;
use crate::launch::AccessKind;
use crate::memory::{MAX_CLUSTER_VARIABLES, Region, split_rank};
use crate::program::{Hopper, Reg, Site, lanes};
use barrier::Barrier;
use mbarrier::Mbarrier;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// What a block's threads wait for, apart from its own barrier.
#[derive(Default)]
pub(super) struct Signals {
    /// By their place in shared memory.
    mbarriers: FxHashMap<usize, Mbarrier>,
    named_barriers: FxHashMap<u32, Barrier>,
    pub cluster_barrier: Barrier,
    /// How many groups of products each warp has made.
    product_groups: FxHashMap<usize, u32>,
    /// For each thread that copies out of shared memory, the group that it is making.
    stores: FxHashMap<usize, Agent>,
    agents: usize,
    /// The latest of what each thread or agent of another block has done to this one, which must be
    /// over before this one ends. By its block and its number.
    visits: BTreeMap<(u32, usize), Visit>,
    /// What each warp has just failed to wait for.
    pub stalls: BTreeMap<usize, Stall>,
    /// Whether any of this has changed, and whether a thread has read an atomic, in this round.
    pub has_changed: bool,
    pub has_polled: bool,
    pub has_ended: bool,
}

struct Visit {
    time: u32,
    site: Site,
    thread: u64,
}

pub(super) struct Stall {
    pub incident: Incident,
    pub first_thread: u64,
    pub mask: u32,
}

impl Stall {
    /// In a deadlock, most threads wait only because others do.
    pub fn distance_from_the_cause(&self) -> u32 {
        match self.incident.cause {
            Cause::Slip(Slip::Stuck(Awaited::Mbarrier { missing, arrivals, .. })) => {
                1 + u32::from(missing == arrivals)
            }
            Cause::Slip(Slip::Stuck(Awaited::Cluster)) => 4,
            Cause::Slip(Slip::Stuck(_)) => 3,
            _ => 0,
        }
    }
}

impl Common {
    pub(super) fn end(&mut self, launch: &mut Launch) {
        self.signals.has_ended = true;
        for (&(block, who), visit) in &self.signals.visits {
            if !self.order.is_any_after(block, who, visit.time) {
                let cause = Cause::Slip(Slip::EndedBlock(self.number));
                launch.reports.add(
                    Incident { cause, site: visit.site, offset: 0 },
                    visit.thread,
                    1,
                );
            }
        }
    }
}

/// Some bytes of the shared memory of a block in the cluster.
#[derive(Clone, Copy)]
struct Spot {
    rank: usize,
    region: Region,
    /// Where the region starts in the block's storage, and where these bytes do.
    start: usize,
    offset: usize,
}

impl<'a> Step<'_, 'a> {
    #[inline(never)]
    pub fn hopper(&mut self, op: &Hopper, pc: u32, mask: u32) -> Running<Next> {
        match op {
            Hopper::Mbarrier(address, signal) => return self.signal(address, signal, mask),
            Hopper::Arrive(gate) => self.arrive_at(*gate, mask)?,
            Hopper::Await(gate) => return self.wait_at(*gate, pc, mask),
            Hopper::Copy(copy) => lanes(mask).try_for_each(|lane| self.bulk_copy(copy, lane))?,
            Hopper::CommitStores => self.commit_stores(mask),
            Hopper::AwaitStores(latest) => self.await_stores(*latest, mask),
            _ if self.awaits_lanes(mask) => return Ok(self.retry(pc, mask)),
            Hopper::Multiply(product) => self.start_product(product, mask)?,
            Hopper::CommitProducts => self.commit_products(),
            Hopper::AwaitProducts(latest) => return Ok(self.await_products(*latest, pc, mask)),
        }
        Ok(Next::Continue)
    }

    fn block_of(&mut self, rank: usize) -> &mut Common {
        match rank.checked_sub(self.rank()) {
            None => &mut self.peers[0][rank].common,
            Some(0) => self.block,
            Some(further) => &mut self.peers[1][further - 1].common,
        }
    }

    fn operand(&mut self, reg: Reg, lane: usize) -> u64 {
        self.require_defined(reg, 1 << lane);
        self.read(reg)[lane]
    }

    fn fail(&mut self, slip: Slip, mask: u32) -> Stop {
        self.report(Cause::Slip(slip), 0, mask);
        Stop::Reported
    }

    fn stall(&mut self, slip: Slip, site: Site, mask: u32) {
        let incident = Incident { cause: Cause::Slip(slip), site, offset: 0 };
        let first_thread = self.warp.first_thread(self.launch, self.block.number);
        self.block.signals.stalls.insert(self.warp.number, Stall { incident, first_thread, mask });
    }

    /// Where so many `bytes` at a shared address are, if they fit there with that alignment.
    fn spot(
        &mut self,
        address: u64,
        (bytes, align): (u64, u64),
        kind: AccessKind,
        mask: u32,
    ) -> Running<Spot> {
        let may_be_remote = self.module.shared.len() <= MAX_CLUSTER_VARIABLES;
        let (rank, address) = if may_be_remote { split_rank(address) } else { (None, address) };
        let rank = rank.unwrap_or(self.rank());
        let region = Region::of(address);
        if !matches!(region, Region::Shared(_)) {
            return Err(self.fail(Slip::Invalid(Invalid::NotShared), mask));
        }
        let (base, start, len) = self.extent(region, kind);
        let offset = address.wrapping_sub(base);
        if offset > len || bytes > len - offset {
            let place = Place { region, kind, bytes, element_bytes: 1 };
            let first_outside = if offset as i64 >= 0 { offset.max(len) } else { offset };
            self.report(Cause::OutOfBounds(place), first_outside as i64, mask);
            return Err(Stop::Reported);
        } else if !address.is_multiple_of(align) {
            return Err(self.fail(Slip::Invalid(Invalid::Misaligned(align)), mask));
        }
        let spot = Spot { rank, region, start: start as usize, offset: (start + offset) as usize };
        self.in_block(spot, rank, mask)
    }

    /// The same place in the block of this rank, which must be running.
    fn in_block(&mut self, spot: Spot, rank: usize, mask: u32) -> Running<Spot> {
        if rank as u64 >= self.launch.kernel.cluster.count() {
            return Err(self.fail(Slip::Invalid(Invalid::NoSuchRank), mask));
        }
        let block = self.block_of(rank);
        match (block.signals.has_ended, block.number) {
            (true, number) => Err(self.fail(Slip::EndedBlock(number), mask)),
            _ => Ok(Spot { rank, ..spot }),
        }
    }

    fn new_agent(&mut self) -> Running<Agent> {
        self.block.signals.agents += 1;
        Agent::of_copies(self.block.number, self.block.signals.agents).ok_or_else(|| {
            let limit = Agent::MOST_OF_COPIES;
            Stop::Refused(Error::Limit(format!(
                "a block has more than the simulator's {limit} mbarriers and threads that copy out"
            )))
        })
    }

    /// Notes that `lane` has made `who` do something, at `time`, to the block of this rank.
    fn visit(&mut self, rank: usize, who: (u32, usize), time: u32, lane: usize) {
        if self.launch.options.checks && rank != self.rank() {
            let thread = self.warp.first_thread(self.launch, self.block.number) + lane as u64;
            let visit = Visit { time, site: self.site, thread };
            self.block_of(rank).signals.visits.insert(who, visit);
        }
    }

    /// All that the lanes in `mask` are ordered after, for others to learn.
    fn release(&mut self, mask: u32) -> Clock {
        let mut known = Clock::default();
        if self.launch.options.checks {
            self.charge_each_thread(crate::limits::STEPS_PER_ATOMIC, mask);
            lanes(mask).for_each(|lane| known.join(&self.block.order.snapshot(self.thread(lane))));
        }
        known
    }

    fn acquire(&mut self, known: &Clock, mask: u32) {
        if self.launch.options.checks {
            lanes(mask).for_each(|lane| self.block.order.learn(self.thread(lane), known));
        }
    }

    /// Shows the checks what `lane` has an agent do to some `chunks` of a spot's or a buffer's storage.
    fn sweep(
        &mut self,
        (agent, lane): (Option<Agent>, usize),
        spot: Spot,
        kind: AccessKind,
        chunks: &[Range<usize>],
    ) {
        if !self.launch.options.checks {
            return;
        }
        let sweep = Sweep { site: self.site, thread: self.thread(lane), agent, kind, chunks };
        let len = self.extent(spot.region, kind).2 as usize;
        let mut shadow = std::mem::take(&mut self.block_of(spot.rank).shadow);
        let races = self.launch.races.as_mut().expect("the checks are on");
        let is_shared = matches!(spot.region, Region::Shared(_));
        let needs_a_fence = is_shared && kind == AccessKind::Read && !self.launch.has_proxy_fence;
        let unfenced = needs_a_fence.then(|| races.written_by_a_thread(&shadow, chunks)).flatten();
        let found = races.sweep(&sweep, (spot.region, len), &mut shadow, &self.block.order);
        self.block_of(spot.rank).shadow = shadow;

        if let Some(write) = unfenced {
            self.report(Cause::Slip(Slip::NoProxyFence { write }), 0, 1 << lane);
        }
        let place = Place { region: spot.region, kind, bytes: 1, element_bytes: 1 };
        for (offset, rival) in &found {
            self.report(Cause::Race(place, *rival), *offset as i64 - spot.start as i64, 1 << lane);
        }
    }
}
