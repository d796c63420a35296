//! One block: its warps take turns, and meet at barriers.

use super::cluster::Peers;
use super::hopper::Signals;
use super::step::Step;
use super::warp::{Frame, Path, State, Warp};
use super::{Launch, Running, Stop};
use crate::check::{BlockOrder, Cause, Incident, MarkedBytes, Races, Shadow};
use crate::memory::Storage;
use crate::program::{LANES, Op, lanes};
use crate::shape::Dim3;
use crate::watch::{Event, Lanes};
use std::rc::Rc;

/// The steps that a warp takes before another has its turn.
const WARP_TURN: u64 = 10_000;

/// How a turn ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Finished,
    /// Nothing will change until someone else acts.
    Waiting,
    Working,
}

pub(super) struct Block {
    pub warps: Vec<Warp>,
    pub common: Common,
    entry: Rc<Frame>,
}

/// What the warps of a block share.
pub(super) struct Common {
    pub number: u32,
    pub position: Dim3,
    pub shared: Storage,
    pub shadow: Shadow,
    pub marks: MarkedBytes,
    pub order: BlockOrder,
    pub signals: Signals,
}

impl Block {
    pub fn new(launch: &Launch) -> Self {
        let size = launch.config.block_dim;
        let common = Common {
            number: 0,
            position: 0.into(),
            shared: Storage::default(),
            shadow: Shadow::new(launch.shared_bytes),
            marks: MarkedBytes::default(),
            order: BlockOrder::new(0),
            signals: Signals::default(),
        };
        let warps =
            (0..(size.count() as usize).div_ceil(LANES)).map(|number| Warp::new(number, size));
        let entry = Rc::new(Frame::entry(launch.entry, &launch.module.functions[launch.entry]));
        Self { warps: warps.collect(), common, entry }
    }

    pub fn start(&mut self, launch: &mut Launch, number: u32) -> Running {
        let common = &mut self.common;
        (common.number, common.position) = (number, launch.config.grid_dim.position(number));
        common.shared.reset(launch.shared_bytes);
        (common.order, common.marks) = (BlockOrder::new(number), MarkedBytes::default());
        common.signals = Signals::default();
        self.warps.iter_mut().try_for_each(|warp| warp.start(launch, &self.entry))
    }

    pub fn retire(&mut self, launch: &mut Launch) {
        for warp in &mut self.warps {
            let first_thread = warp.first_thread(launch, self.common.number);
            launch.workloads.add(first_thread, &mut warp.workload);
        }
        if let Some(races) = &mut launch.races {
            races.clear(&mut self.common.shadow);
        }
    }

    pub fn bytes(&self) -> usize {
        self.warps.iter().map(Warp::bytes).sum()
    }

    /// Runs for about `steps` steps.
    pub fn run(
        &mut self,
        launch: &mut Launch,
        [before, after]: Peers,
        steps: u64,
    ) -> Running<Progress> {
        let end = launch.steps + steps;
        loop {
            if launch
                .share
                .as_ref()
                .is_some_and(|share| share.is_abandoned() || launch.reports.any())
            {
                return Err(Stop::Reported);
            }
            let (mut any_works, mut any_spins) = (false, false);
            for warp in self.warps.iter_mut().filter(|warp| warp.alive != 0) {
                let peers = [&mut *before, &mut *after];
                let progress = Step::run_warp(launch, &mut self.common, peers, warp, WARP_TURN)?;
                let sleepers = warp.wake();
                // A lane that got out of its loop may have let the next one out, as at a lock.
                let one_got_out = std::mem::replace(&mut warp.sleepers, sleepers) & !sleepers != 0;
                any_works |= progress == Progress::Working || one_got_out;
                any_spins |= sleepers != 0;
                if launch.races.as_ref().is_some_and(Races::is_over_its_limit) {
                    return Err(Stop::Refused(Races::limit()));
                }
            }
            if self.warps.iter().all(|warp| warp.alive == 0) {
                return Ok(Progress::Finished);
            }
            if any_spins && !any_works {
                return Ok(Progress::Waiting);
            }
            if !any_works {
                self.pass_barrier(launch)?;
            }
            if launch.steps >= end {
                return Ok(Progress::Working);
            }
        }
    }

    /// No thread can run. Either all wait at a barrier, or they wait for each other for ever.
    fn pass_barrier(&mut self, launch: &mut Launch) -> Running {
        let paths =
            || self.warps.iter().flat_map(|warp| warp.paths.iter().map(move |path| (warp, path)));
        if let Some((warp, stuck)) = paths().find(|(_, path)| path.state == State::AtCollective) {
            let missing = warp.awaited(launch.module, stuck) & !stuck.mask;
            let elsewhere =
                warp.paths.iter().find(|path| path.mask & missing != 0).unwrap_or(stuck);
            let cause = Cause::Deadlock { missing, waiting_at: elsewhere.site(launch.module) };
            self.report(launch, warp, stuck, cause);
            return Err(Stop::Reported);
        }
        if launch.options.checks {
            // A safe kernel's barriers may be reached from anywhere, and count the threads themselves.
            if !launch.is_safe {
                self.check_barrier(launch);
            }
            self.common.order.barrier();
        }
        self.tally_votes(launch);
        launch.tell(Event::BarrierOpens { block: self.common.number });
        for path in self.warps.iter_mut().flat_map(|warp| &mut warp.paths) {
            path.resume();
        }
        Ok(())
    }

    fn check_barrier(&self, launch: &mut Launch) {
        let paths =
            || self.warps.iter().flat_map(|warp| warp.paths.iter().map(move |path| (warp, path)));
        let lowest_thread =
            |(warp, path): &(&Warp, &Path)| (warp.number, path.mask.trailing_zeros());
        let Some((_, first)) = paths().min_by_key(lowest_thread) else { return };
        let other = paths().find(|(_, path)| path.position_cmp(first).is_ne());
        let waiting_with = |at: &'_ Path| {
            paths().filter(|(_, path)| path.position_cmp(at).is_eq()).collect::<Vec<_>>()
        };
        let count =
            |at: &Path| waiting_with(at).iter().map(|(_, path)| path.mask.count_ones()).sum();
        let returned: u32 =
            self.warps.iter().map(|warp| (warp.exists & !warp.alive).count_ones()).sum();
        let cause = match other {
            Some((_, other)) => Cause::SplitBarrier {
                here: count(first),
                there: count(other),
                other: other.site(launch.module),
            },
            None if returned > 0 => Cause::ReturnedBeforeBarrier { here: count(first), returned },
            None => return,
        };
        for (warp, path) in waiting_with(first) {
            self.report(launch, warp, path, cause);
        }
    }

    /// Gives the threads at a counting barrier its result.
    fn tally_votes(&mut self, launch: &Launch) {
        let (mut yes, mut all, mut results) = (0, 0, Vec::new());
        for (number, warp) in self.warps.iter().enumerate() {
            for path in &warp.paths {
                if let Op::Barrier(Some(tally)) = &path.instruction(launch.module).op {
                    let votes = warp.read(launch.module, &path.frame, tally.vote);
                    yes += lanes(path.mask).filter(|&lane| votes[lane] & 1 == 1).count() as u32;
                    all += path.mask.count_ones();
                    results.push((number, path.frame.clone(), path.mask, tally));
                }
            }
        }
        for (number, frame, mask, tally) in results {
            self.warps[number].write_defined(
                &frame,
                tally.to,
                mask,
                &[(tally.result)(yes, all).into(); LANES],
            );
        }
    }

    fn report(&self, launch: &mut Launch, warp: &Warp, path: &Path, cause: Cause) {
        let who = Lanes { block: self.common.number, warp: warp.number as u32, mask: path.mask };
        launch.tell(Event::Mistake { who, kind: cause.kind(), address: None });
        let first_thread = warp.first_thread(launch, self.common.number);
        launch.reports.add(
            Incident { cause, site: path.site(launch.module), offset: 0 },
            first_thread,
            path.mask,
        );
    }
}
