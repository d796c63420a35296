//! Chooses which block runs, or for a kernel that has them, which cluster of blocks.
//!
//! Blocks normally run one after another. One that waits for another lets it start. After the first,
//! `cores` may take the rest.

use super::block::Progress;
use super::cluster::Cluster;
use super::{Launch, Running, cores};
use crate::limits;
use std::collections::VecDeque;
use std::ops::Range;

/// The steps that the oldest block takes at a turn. It has nearly all the time unless it is seen
/// to wait, so that long blocks finish one by one and not all at the very end.
const LONG_TURN: u64 = 1_000_000;
const SHORT_TURN: u64 = 20_000;
/// More threads than the largest GPU holds at once.
const RESIDENT_THREADS: u64 = 1 << 19;

struct Grid {
    unstarted: Range<u32>,
    /// Started and not finished, oldest first.
    resident: VecDeque<Cluster>,
    /// A finished block, kept for its allocations.
    spare: Option<Cluster>,
}

pub(super) fn run(launch: &mut Launch, blocks: Range<u32>) -> Running {
    let mut may_share = launch.share.is_none();
    let mut grid = Grid { unstarted: blocks, resident: VecDeque::new(), spare: None };
    let mut next_other = 1;
    while !grid.resident.is_empty() || grid.start_block(launch)? {
        let progress = grid.turn(launch, 0, LONG_TURN)?;
        if std::mem::take(&mut may_share)
            && progress != Progress::Waiting
            && cores::try_to_run(launch, grid.unstarted.clone())
        {
            grid.unstarted = 0..0;
        }
        match progress {
            Progress::Finished => {}
            Progress::Waiting => grid.run_all_others(launch)?,
            // It may be waiting in a way that cannot be seen, so one other block gets a short turn.
            Progress::Working => {
                if next_other >= grid.resident.len() && !grid.start_block(launch)? {
                    next_other = 1;
                }
                if next_other < grid.resident.len() {
                    let progress = grid.turn(launch, next_other, SHORT_TURN)?;
                    next_other += usize::from(progress != Progress::Finished);
                }
            }
        }
    }
    Ok(())
}

impl Grid {
    /// Gives every block but the oldest a turn. If all are waiting too, starts as many again.
    fn run_all_others(&mut self, launch: &mut Launch) -> Running {
        let (mut at, mut all_wait) = (1, true);
        while at < self.resident.len() {
            let progress = self.turn(launch, at, SHORT_TURN)?;
            at += usize::from(progress != Progress::Finished);
            all_wait &= progress == Progress::Waiting;
        }
        for _ in 0..if all_wait { self.resident.len() } else { 0 } {
            self.start_block(launch)?;
        }
        Ok(())
    }

    fn turn(&mut self, launch: &mut Launch, at: usize, steps: u64) -> Running<Progress> {
        let progress = self.resident[at].run(launch, steps)?;
        if progress == Progress::Finished {
            launch.deadline = launch.steps.saturating_add(launch.options.max_steps);
            let mut block = self.resident.remove(at);
            block.iter_mut().for_each(|block| block.retire(launch));
            if let Some(dropped) = std::mem::replace(&mut self.spare, block) {
                launch.resident_bytes -= dropped.bytes();
            }
        }
        Ok(progress)
    }

    /// Starts the next block, if there is one and there is room.
    fn start_block(&mut self, launch: &mut Launch) -> Running<bool> {
        let blocks = self.resident.len() as u64 * launch.kernel.cluster.count();
        let threads = blocks * launch.config.block_dim.count();
        let is_full =
            threads >= RESIDENT_THREADS || launch.resident_bytes > limits::RESIDENT_BYTES / 4;
        if self.unstarted.is_empty() || (is_full && threads > 0) {
            return Ok(false);
        }
        let mut block = self.spare.take().unwrap_or_else(|| Cluster::new(launch));
        block.start(launch, self.unstarted.start)?;
        self.resident.push_back(block);
        self.unstarted.start += 1;
        Ok(true)
    }
}
