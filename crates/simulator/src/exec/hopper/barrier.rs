//! Named barriers, which count warps, and the barrier of a cluster. Arriving and waiting are two steps.

use crate::check::{Awaited, Clock, Invalid, Slip};
use crate::exec::Running;
use crate::exec::step::{Next, Step};
use crate::program::{Gate, LANES, lanes};

const NAMED_BARRIERS: u32 = 16;

#[derive(Default)]
pub(in crate::exec) struct Barrier {
    /// The lanes of each warp that have arrived since it last opened.
    arrived: Vec<u32>,
    /// A bit for each warp whose lanes all have.
    whole_warps: u32,
    /// What they were ordered after, and the same when it last opened.
    pub gathered: Clock,
    released: Clock,
}

impl Barrier {
    pub fn arrived(&self, warp: usize) -> u32 {
        self.arrived.get(warp).copied().unwrap_or(0)
    }

    /// Lets these `warps` through.
    pub fn open(&mut self, warps: u32, released: Clock) {
        let count = self.arrived.len();
        lanes(warps).take_while(|warp| *warp < count).for_each(|warp| self.arrived[warp] = 0);
        (self.whole_warps, self.released) = (0, released);
    }
}

impl Step<'_, '_> {
    pub(super) fn arrive_at(&mut self, gate: Gate, mask: u32) -> Running {
        let (known, warp) = (self.release(mask), self.warp.number);
        let (barrier, _) = self.barrier_of(gate, mask)?;
        barrier.arrived.resize(barrier.arrived.len().max(warp + 1), 0);
        barrier.arrived[warp] |= mask;
        barrier.gathered.join(&known);
        self.block.signals.has_changed = true;
        self.open_if_full(gate, mask)
    }

    pub(super) fn wait_at(&mut self, gate: Gate, pc: u32, mask: u32) -> Running<Next> {
        // The lanes that this warp lacked may have ended since.
        self.open_if_full(gate, mask)?;
        let warp = self.warp.number;
        let (barrier, threads) = self.barrier_of(gate, mask)?;
        if barrier.arrived(warp) & mask == 0 {
            let known = barrier.released.clone();
            self.acquire(&known, mask);
            return Ok(Next::Continue);
        }
        let came = barrier.whole_warps.count_ones() * LANES as u32;
        let awaited = threads.map_or(Awaited::Cluster, |threads| Awaited::Named { threads, came });
        self.stall(Slip::Stuck(awaited), self.site, mask);
        Ok(self.retry(pc, mask))
    }

    /// A cluster's barrier is opened by the cluster.
    fn open_if_full(&mut self, gate: Gate, mask: u32) -> Running {
        let (warp, alive) = (self.warp.number, self.warp.alive);
        let (barrier, Some(threads)) = self.barrier_of(gate, mask)? else { return Ok(()) };
        barrier.whole_warps |= u32::from(alive & !barrier.arrived(warp) == 0) << warp;
        if barrier.whole_warps.count_ones() * LANES as u32 >= threads {
            let gathered = std::mem::take(&mut barrier.gathered);
            barrier.open(barrier.whole_warps, gathered);
            self.block.signals.has_changed = true;
        }
        Ok(())
    }

    /// The barrier, and how many threads a named one waits for.
    fn barrier_of(&mut self, gate: Gate, mask: u32) -> Running<(&mut Barrier, Option<u32>)> {
        let Gate::Named { number, threads } = gate else {
            return Ok((&mut self.block.signals.cluster_barrier, None));
        };
        let lane = mask.trailing_zeros() as usize;
        let [number, threads] = [number, threads].map(|reg| self.operand(reg, lane) as u32);
        if number >= NAMED_BARRIERS || threads == 0 || !threads.is_multiple_of(LANES as u32) {
            return Err(self.fail(Slip::Invalid(Invalid::NamedBarrier), mask));
        }
        Ok((self.block.signals.named_barriers.entry(number).or_default(), Some(threads)))
    }
}
