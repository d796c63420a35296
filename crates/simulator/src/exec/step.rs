//! Runs one path of a warp, an instruction at a time.

use super::block::{Common, Progress};
use super::cluster::Peers;
use super::warp::{Frame, Path, State, Warp};
use super::{Launch, Running, Stop};
use crate::check::{Cause, Incident, Slip};
use crate::counters::Counters;
use crate::launch::Tracing;
use crate::memory::LOCAL_BASE;
use crate::program::{Instruction, LANES, Module, Op, Reg, Row, Site, Special, lanes};
use crate::watch::Event;
use crate::wide::with_wide_vectors;
use std::rc::Rc;

/// After this many steps a path lets those ahead of it run, in case it is waiting for them.
const PATIENCE: u64 = 1_000_000;

pub(super) struct Step<'s, 'a> {
    pub module: &'a Module,
    pub launch: &'s mut Launch<'a>,
    pub block: &'s mut Common,
    pub peers: Peers<'s>,
    pub warp: &'s mut Warp,
    pub frame: Rc<Frame>,
    /// The line of the instruction in hand.
    pub site: Site,
}

/// What follows an instruction.
pub(super) enum Next {
    Continue,
    Jump(u32),
    /// Goes on to the next instruction once everyone else has had a turn.
    Sleep,
    /// The lanes that ran it have been put on paths of their own, or have exited.
    Left,
    /// As `Left`, but they will try it again, so it has not counted.
    Retry,
}

impl<'s, 'a> Step<'s, 'a> {
    /// Runs `warp` until none of its paths is ready, or for about `steps` steps.
    pub fn run_warp(
        launch: &'s mut Launch<'a>,
        block: &'s mut Common,
        peers: Peers<'s>,
        warp: &'s mut Warp,
        steps: u64,
    ) -> Running<Progress> {
        let Some(mut path) = warp.next_path() else { return Ok(Progress::Waiting) };
        let end = (launch.steps + steps).min(launch.deadline);
        let mut step = Self {
            module: launch.module,
            launch,
            block,
            peers,
            warp,
            frame: path.frame.clone(),
            site: 0,
        };
        loop {
            step.run_path(path, end)?;
            if step.launch.steps >= end && step.warp.alive != 0 {
                return Ok(Progress::Working);
            }
            match step.warp.next_path() {
                Some(next) => path = next,
                None => return Ok(Progress::Waiting),
            }
        }
    }

    /// Runs until the path splits, waits, or catches up with another.
    fn run_path(&mut self, mut path: Path, end: u64) -> Running {
        self.frame = path.frame.clone();
        if self.launch.steps >= self.launch.deadline {
            self.site = self.warp.last_branch.unwrap_or(path.site(self.module));
            self.report(Cause::OutOfSteps(self.launch.options.max_steps), 0, path.mask);
            return Err(Stop::Reported);
        }
        let code = &self.module.functions[self.frame.function].code[..];
        let others = self.warp.paths.iter().filter(|other| other.state == State::Ready);
        let same_call = |other: &&Path| other.frame.depth == self.frame.depth && other.pc > path.pc;
        let meeting_point =
            others.clone().filter(same_call).map(|other| other.pc).min().unwrap_or(u32::MAX);
        let (is_alone, start) = (others.count() == 0, self.launch.steps);
        let tracing = self.launch.options.tracing;
        let running = path.mask;
        // Those on the line in hand are counted when it changes.
        let (mut instructions, mut on_this_line) = (0, 0);
        loop {
            let instruction = &code[path.pc as usize];
            let site = self.frame.site_of(instruction);
            if site != self.site {
                instructions += self.count_instructions(std::mem::take(&mut on_this_line));
                self.site = site;
            }
            self.launch.steps += 1;
            if let Tracing::First(limit) = tracing {
                self.trace_line(path.mask, limit);
                self.tell_of_instruction(instruction, path.mask);
            }
            on_this_line += u64::from(!matches!(instruction.op, Op::Goto(_)));
            let mask = match instruction.guard {
                None => path.mask,
                Some((predicate, wanted)) => self.lanes_where(predicate, wanted, path.mask),
            };
            if let Op::Branch(_) = instruction.op {
                self.count_branch(mask != 0 && mask != path.mask);
                self.warp.last_branch = Some(self.site);
            }
            let next = if mask == 0 {
                Ok(Next::Continue)
            } else {
                self.execute(instruction, path.pc, mask)
            };
            let next = next.inspect_err(|_| _ = self.count_instructions(on_this_line))?;
            match next {
                Next::Continue => path.pc += 1,
                Next::Jump(target) if mask == path.mask => path.pc = target,
                Next::Sleep => {
                    (path.pc, path.state) = (path.pc + 1, State::Asleep);
                    break;
                }
                Next::Jump(_) | Next::Left | Next::Retry => {
                    on_this_line -= u64::from(matches!(next, Next::Retry));
                    if let Next::Jump(target) = next {
                        self.fork(mask, target, State::Ready);
                    }
                    (path.pc, path.mask) = (path.pc + 1, path.mask & !mask);
                    break;
                }
            }
            if path.pc >= meeting_point || self.launch.steps >= end {
                break;
            }
        }
        instructions += self.count_instructions(on_this_line);
        self.warp.workload.add(running, instructions);
        self.warp.steps_in_order =
            if is_alone { 0 } else { self.warp.steps_in_order + self.launch.steps - start };
        if path.mask != 0 {
            if self.warp.steps_in_order > PATIENCE {
                (self.warp.steps_in_order, path.state) = (0, State::Asleep);
            }
            self.warp.paths.push(path);
        }
        Ok(())
    }

    #[inline(always)]
    fn execute(&mut self, instruction: &'a Instruction, pc: u32, mask: u32) -> Running<Next> {
        match &instruction.op {
            Op::Alu { to, from, alu } => {
                if self.warp.undefined.any() {
                    self.follow_undefined(alu, *to, from, mask);
                }
                if self.launch.options.checks
                    && (alu.floats.is_some() || !self.warp.marks.registers.is_empty())
                {
                    self.compute_with_marks(alu, *to, from, mask);
                } else {
                    self.warp.compute(self.module, &self.frame, alu, *to, from, mask);
                }
                if alu.flops != 0 {
                    self.counters().flops += alu.flops * u64::from(mask.count_ones());
                }
            }
            Op::Special { to, which } => {
                self.warp.write_defined(&self.frame, *to, mask, &self.special(*which, mask))
            }
            Op::FrameAddress { to, offset } => {
                let address = (LOCAL_BASE + self.frame.stack.start as u64).wrapping_add(*offset);
                self.warp.write_defined(&self.frame, *to, mask, &[address; LANES]);
            }
            Op::Load(access) => return Ok(self.load(access, pc, mask)),
            Op::Store(access) => self.store(access, mask),
            Op::Atomic(access, update) => return Ok(self.atomic(access, *update, pc, mask)),
            Op::Fence(scope) if self.launch.options.checks => {
                self.charge_each_thread(crate::limits::STEPS_PER_FENCE, mask);
                lanes(mask).for_each(|lane| self.block.order.fence(self.thread(lane), *scope));
            }
            Op::Fence(_) => {}
            Op::Branch(target) | Op::Goto(target) => return Ok(Next::Jump(*target)),
            Op::Switch { index, targets } => return self.switch(*index, targets, mask),
            Op::Call(call) => return self.call(call, pc, mask),
            Op::Return => return Ok(self.return_from_call(mask)),
            Op::Exit => return Ok(self.exit(mask)),
            Op::Trap => {
                self.report(Cause::Trap, 0, mask);
                return Err(Stop::Reported);
            }
            Op::Barrier(_) => {
                self.launch.tell(Event::Waits(self.who(mask)));
                self.fork(mask, pc, State::AtBarrier);
                return Ok(Next::Left);
            }
            Op::Collective(collective) if self.is_a_plain_shuffle(collective, mask) => {
                self.shuffle_whole_warp(collective)
            }
            Op::Collective(_) => {
                self.fork(mask, pc, State::AtCollective);
                self.complete_collectives();
                return Ok(Next::Left);
            }
            Op::Together(together) => return Ok(self.together(together, pc, mask)),
            Op::Hopper(op) => return self.hopper(op, pc, mask),
            Op::StoreLater(access) => self.start_copy(access, mask),
            Op::CommitCopies => self.commit_copies(mask),
            Op::AwaitCopies(latest) => self.await_copies(*latest, mask),
            Op::Sleep => return Ok(Next::Sleep),
        }
        Ok(Next::Continue)
    }

    fn switch(&mut self, index: Reg, targets: &[u32], mask: u32) -> Running<Next> {
        let groups = self.group_by_value(index, u32::MAX.into(), mask);
        self.count_branch(groups.len() > 1);
        for (value, group) in groups {
            let Some(&target) = targets.get(value as usize) else {
                self.report(Cause::WildJump, 0, group);
                return Err(Stop::Reported);
            };
            self.fork(group, target, State::Ready);
        }
        Ok(Next::Left)
    }

    /// Each value that the `bits` of `reg` have, with the lanes that have it.
    pub fn group_by_value(&mut self, reg: Reg, bits: u64, mut mask: u32) -> Vec<(u64, u32)> {
        self.require_defined(reg, mask);
        let (row, mut groups) = (self.read(reg), Vec::new());
        while let Some(first) = lanes(mask).next() {
            let group = lanes(mask)
                .filter(|&lane| (row[lane] ^ row[first]) & bits == 0)
                .fold(0, |all, lane| all | 1 << lane);
            groups.push((row[first] & bits, group));
            mask &= !group;
        }
        groups
    }

    /// Has these lanes run the instruction again, once everyone else has had a turn.
    pub fn retry(&mut self, pc: u32, mask: u32) -> Next {
        self.fork(mask, pc, State::Asleep);
        Next::Retry
    }

    pub fn exit(&mut self, mask: u32) -> Next {
        self.launch.tell(Event::Ends(self.who(mask)));
        self.warp.alive &= !mask;
        if !self.warp.paths.is_empty() {
            self.complete_collectives();
        }
        Next::Left
    }

    fn special(&self, which: Special, mask: u32) -> Row {
        let config = &self.launch.config;
        let same = |value: u32| [value.into(); LANES];
        let cluster = self.launch.kernel.cluster;
        match which {
            Special::ThreadIndex(axis) => self.warp.thread_index[axis],
            Special::BlockIndex(axis) => same(self.block.position.axes()[axis]),
            Special::BlockSize(axis) => same(config.block_dim.axes()[axis]),
            Special::GridSize(axis) => same(config.grid_dim.axes()[axis]),
            Special::InCluster(axis) => {
                same(self.block.position.axes()[axis] % cluster.axes()[axis])
            }
            Special::ClusterSize(axis) => same(cluster.axes()[axis]),
            Special::Rank => same(self.rank() as u32),
            Special::Ranks => same(cluster.count() as u32),
            Special::ClusterIndex(axis) => {
                same(self.block.position.axes()[axis] / cluster.axes()[axis])
            }
            Special::Clusters(axis) => same(self.launch.clusters().axes()[axis]),
            Special::Lane => std::array::from_fn(|lane| lane as u64),
            Special::Warp => same(self.warp.number as u32),
            Special::LaneMask(of_bit) => std::array::from_fn(|lane| of_bit(1 << lane).into()),
            Special::ActiveMask => same(mask),
            Special::Clock => [self.launch.steps; LANES],
            Special::DynamicSharedBytes => same(config.shared_mem_bytes),
            Special::TotalSharedBytes => same(self.launch.shared_bytes as u32),
        }
    }

    #[inline]
    fn lanes_where(&mut self, predicate: Reg, wanted: bool, mask: u32) -> u32 {
        self.require_defined(predicate, mask);
        let row = self.read(predicate);
        // Usually all agree, and that is quicker to see than who disagrees.
        let holds = match with_wide_vectors(|| {
            row.iter().fold((1, 0), |(all, any), x| (all & x, any | x & 1))
        }) {
            (1, _) => u32::MAX,
            (_, 0) => 0,
            _ => row.iter().enumerate().fold(0, |all, (lane, x)| all | (*x as u32 & 1) << lane),
        };
        mask & if wanted { holds } else { !holds }
    }

    /// Atomics and fences are checked a thread at a time. Counted as one step, a loop of them would
    /// take minutes to use up its budget.
    pub fn charge_each_thread(&mut self, steps: u64, mask: u32) {
        self.launch.steps += steps * u64::from(mask.count_ones());
    }

    #[inline]
    fn count_instructions(&mut self, count: u64) -> u64 {
        self.counters().instructions += count;
        self.warp.workload.by_site[self.site as usize] += count;
        count
    }

    fn count_branch(&mut self, diverges: bool) {
        self.counters().branches += 1;
        self.counters().divergent_branches += u64::from(diverges);
    }

    /// This block's place in its cluster.
    pub fn rank(&self) -> usize {
        self.peers[0].len()
    }

    /// A lane's number in its block.
    pub fn thread(&self, lane: usize) -> usize {
        self.warp.number * LANES + lane
    }

    pub fn fork(&mut self, mask: u32, pc: u32, state: State) {
        self.warp.paths.push(Path { mask, pc, frame: self.frame.clone(), state });
    }

    #[inline]
    pub fn read(&self, reg: Reg) -> &Row {
        self.warp.read(self.module, &self.frame, reg)
    }

    #[inline]
    pub fn counters(&mut self) -> &mut Counters {
        &mut self.launch.counters[self.site as usize]
    }

    /// Reports that the lanes in `mask` did something wrong on this line.
    pub fn report(&mut self, cause: Cause, offset: i64, mask: u32) {
        self.report_incident(Incident { cause, site: self.site, offset }, mask);
    }

    pub fn report_incident(&mut self, mut incident: Incident, mask: u32) {
        // Other undefined values are blamed on the line where they arose.
        if let Cause::Slip(Slip::UnfinishedSums { .. }) = incident.cause {
            incident.site = self.site;
        }
        self.tell_of_mistake(incident, mask);
        let first_thread = self.warp.first_thread(self.launch, self.block.number);
        self.launch.reports.add(incident, first_thread, mask);
    }

    /// Reports where an undefined value came from, now that something depends on it.
    #[inline]
    pub fn require_defined(&mut self, reg: Reg, mask: u32) {
        if self.warp.undefined.any() {
            for lane in lanes(mask) {
                if let Some(origin) =
                    self.warp.undefined.register(self.frame.registers.start, reg, lane)
                {
                    self.report_incident(origin, 1 << lane);
                }
            }
        }
    }

    #[cold]
    fn follow_undefined(&mut self, alu: &crate::alu::Alu, to: Reg, from: &[Reg; 4], mask: u32) {
        let (base, choices) = (self.frame.registers.start, *self.read(from[2]));
        for (lane, origin) in self.warp.undefined.compute(base, alu, to, from, &choices, mask) {
            self.report_incident(origin, 1 << lane);
        }
    }
}
