//! The blocks that start and run together. Most kernels have clusters of one.

use super::block::{Block, Progress};
use super::{Launch, Running, Stop};
use crate::check::Clock;
use crate::shape::Dim3;

/// The steps that a round counts as if nothing happens in it, so that a deadlock soon ends.
const IDLE_ROUND: u64 = 4_000;

pub(super) struct Cluster {
    /// By rank.
    blocks: Vec<Block>,
}

/// A block's partners: those of lower rank, and those of higher.
pub(super) type Peers<'p> = [&'p mut [Block]; 2];

impl Launch<'_> {
    /// The grid's size, in clusters.
    pub(super) fn clusters(&self) -> Dim3 {
        self.config.grid_dim.each_axis(self.kernel.cluster, |blocks, side| blocks / side)
    }
}

impl Cluster {
    pub fn new(launch: &Launch) -> Self {
        Self { blocks: (0..launch.kernel.cluster.count()).map(|_| Block::new(launch)).collect() }
    }

    pub fn start(&mut self, launch: &mut Launch, number: u32) -> Running {
        let size = launch.kernel.cluster;
        let corner = launch.clusters().position(number).each_axis(size, |at, side| at * side);
        for (block, rank) in self.blocks.iter_mut().zip(0..) {
            let position = corner.each_axis(size.position(rank), |corner, own| corner + own);
            block.start(launch, launch.config.grid_dim.index(position))?;
        }
        Ok(())
    }

    pub fn retire(&mut self, launch: &mut Launch) {
        self.blocks.iter_mut().for_each(|block| block.retire(launch));
    }

    pub fn bytes(&self) -> usize {
        self.blocks.iter().map(Block::bytes).sum()
    }

    /// Runs for about `steps` steps.
    pub fn run(&mut self, launch: &mut Launch, steps: u64) -> Running<Progress> {
        let end = launch.steps + steps;
        loop {
            let start = launch.steps;
            let mut any_works = self.run_each_block(launch, steps)?;
            if self.blocks.iter().all(|block| block.common.signals.has_ended) {
                return Ok(Progress::Finished);
            }
            any_works |= self.pass_barrier();
            let (mut any_polls, mut any_stalls) = (false, false);
            for signals in self.blocks.iter_mut().map(|block| &mut block.common.signals) {
                any_works |= std::mem::take(&mut signals.has_changed);
                any_polls |= std::mem::take(&mut signals.has_polled);
                any_stalls |= !signals.stalls.is_empty();
            }
            if any_works && launch.steps >= end {
                return Ok(Progress::Working);
            } else if !any_works && (any_polls || !any_stalls) {
                return Ok(Progress::Waiting);
            } else if !any_works {
                // They wait only for each other. One may yet give up, so the budget still decides.
                let round = launch.steps - start;
                launch.steps += IDLE_ROUND;
                if launch.steps + 2 * round >= launch.deadline {
                    return Err(self.report_deadlock(launch));
                }
            }
        }
    }

    /// Gives whether any has got somewhere.
    fn run_each_block(&mut self, launch: &mut Launch, steps: u64) -> Running<bool> {
        let mut any_works = false;
        for rank in 0..self.blocks.len() {
            let (before, rest) = self.blocks.split_at_mut(rank);
            let Some((block, after)) = rest.split_first_mut() else { break };
            block.common.signals.stalls.clear();
            if !block.common.signals.has_ended {
                let progress = block.run(launch, [before, after], steps)?;
                if progress == Progress::Finished {
                    block.common.end(launch);
                }
                any_works |= progress != Progress::Waiting;
            }
        }
        Ok(any_works)
    }

    /// Opens the cluster's barrier, if every thread that has not ended is there.
    fn pass_barrier(&mut self) -> bool {
        let has_arrived = |block: &Block| {
            let barrier = &block.common.signals.cluster_barrier;
            block.warps.iter().all(|warp| warp.alive & !barrier.arrived(warp.number) == 0)
        };
        let is_open = self.blocks.iter().all(has_arrived);
        if is_open {
            let mut known = Clock::default();
            for block in &self.blocks {
                known.join(&block.common.signals.cluster_barrier.gathered);
            }
            for block in &mut self.blocks {
                block.common.signals.cluster_barrier.open(u32::MAX, known.clone());
            }
        }
        is_open
    }

    fn report_deadlock(&self, launch: &mut Launch) -> Stop {
        let stalls = self.blocks.iter().flat_map(|block| block.common.signals.stalls.values());
        if let Some(stall) = stalls.min_by_key(|stall| stall.distance_from_the_cause()) {
            launch.reports.add(stall.incident, stall.first_thread, stall.mask);
        }
        Stop::Reported
    }
}
