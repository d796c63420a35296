//! One warp: its registers and stacks, and the paths that its lanes have taken.

use super::access::Copies;
use super::{Launch, Running, Stop};
use crate::alu::Alu;
use crate::check::{Undefined, WarpMarks};
use crate::error::Error;
use crate::limits;
use crate::program::{Function, Instruction, LANES, Module, Op, Reg, Row, Site, lanes};
use crate::shape::Dim3;
use crate::sharing::Workload;
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

/// One call of a function. Frames of different lanes may overlap: each uses only its own column.
pub(super) struct Frame {
    pub function: usize,
    /// The frame and the position of the call.
    pub caller: Option<(Rc<Frame>, u32)>,
    pub depth: u32,
    pub registers: Range<usize>,
    pub stack: Range<usize>,
    /// The line to blame for code that has none.
    pub site: Site,
}

impl Frame {
    pub fn entry(index: usize, function: &Function) -> Self {
        Self {
            function: index,
            caller: None,
            depth: 0,
            registers: 0..function.registers,
            stack: 0..function.frame_bytes,
            site: 0,
        }
    }

    #[inline]
    pub fn site_of(&self, instruction: &Instruction) -> Site {
        if instruction.site == 0 { self.site } else { instruction.site }
    }

    /// The function and position at each depth, outermost first.
    fn trail(&self, pc: u32) -> Vec<(usize, u32)> {
        let mut trail = self.caller.as_ref().map_or(Vec::new(), |(frame, pc)| frame.trail(*pc));
        trail.push((self.function, pc));
        trail
    }
}

/// Some lanes that are at the same place.
#[derive(Clone)]
pub(super) struct Path {
    pub mask: u32,
    pub pc: u32,
    pub frame: Rc<Frame>,
    pub state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Ready,
    /// It seems to be waiting in a loop, and lets everyone else go first.
    Asleep,
    AtBarrier,
    AtCollective,
}

impl Path {
    pub fn instruction<'m>(&self, module: &'m Module) -> &'m Instruction {
        &module.functions[self.frame.function].code[self.pc as usize]
    }

    pub fn site(&self, module: &Module) -> Site {
        self.frame.site_of(self.instruction(module))
    }

    /// `Less` if this path is further behind.
    pub fn position_cmp(&self, other: &Self) -> Ordering {
        match Rc::ptr_eq(&self.frame, &other.frame) {
            true => self.pc.cmp(&other.pc),
            false => self.frame.trail(self.pc).cmp(&other.frame.trail(other.pc)),
        }
    }

    /// Moves past the instruction that it waited at.
    pub fn resume(&mut self) {
        (self.pc, self.state) = (self.pc + 1, State::Ready);
    }
}

pub(super) struct Warp {
    pub number: usize,
    /// The last warp of a block may have fewer than 32 lanes.
    pub exists: u32,
    pub alive: u32,
    pub thread_index: [Row; 3],
    pub registers: Vec<Row>,
    pub stacks: [Vec<u8>; LANES],
    pub paths: Vec<Path>,
    pub undefined: Undefined,
    pub marks: WarpMarks,
    pub copies: Copies,
    /// Digests of its latest atomic reads. Reading the same again and again is waiting.
    pub polls: [u64; 8],
    /// The lanes that were waiting at the end of its last turn.
    pub sleepers: u32,
    /// Steps since it last let a path that is further ahead run.
    pub steps_in_order: u64,
    /// The line of its latest branch, which in an endless loop is a line of that loop.
    pub last_branch: Option<Site>,
    pub workload: Workload,
}

impl Warp {
    pub fn new(number: usize, block: Dim3) -> Self {
        let first = number * LANES;
        let position = |axis: usize| {
            std::array::from_fn(|lane| block.position((first + lane) as u32).axes()[axis].into())
        };
        Self {
            number,
            exists: u32::MAX >> LANES.saturating_sub(block.count() as usize - first),
            alive: 0,
            thread_index: [0, 1, 2].map(position),
            registers: Vec::new(),
            stacks: Default::default(),
            paths: Vec::new(),
            undefined: Undefined::default(),
            marks: WarpMarks::default(),
            copies: Copies::default(),
            polls: [0; 8],
            sleepers: 0,
            steps_in_order: 0,
            last_branch: None,
            workload: Workload::default(),
        }
    }

    pub fn start(&mut self, launch: &mut Launch, entry: &Rc<Frame>) -> Running {
        (self.alive, self.polls, self.steps_in_order) = (self.exists, [0; 8], 0);
        (self.undefined, self.marks, self.copies, self.sleepers) = Default::default();
        self.workload.reset(launch.module.sites.len());
        self.paths.push(Path {
            mask: self.exists,
            pc: 0,
            frame: entry.clone(),
            state: State::Ready,
        });
        self.make_room(launch, entry)
    }

    /// Grows the registers and the stacks to hold `frame`.
    pub fn make_room(&mut self, launch: &mut Launch, frame: &Frame) -> Running {
        let more_rows = frame.registers.end.saturating_sub(self.registers.len());
        let more_stack = frame.stack.end.saturating_sub(self.stacks[0].len());
        if more_rows + more_stack == 0 {
            return Ok(());
        }
        launch.resident_bytes += more_rows * size_of::<Row>() + more_stack * LANES;
        if launch.resident_bytes > limits::RESIDENT_BYTES {
            let limit = limits::RESIDENT_BYTES;
            let message = format!(
                "the threads' registers and stacks need more than the simulator's {limit} bytes"
            );
            return Err(Stop::Refused(Error::Limit(message)));
        }
        self.registers.resize(self.registers.len() + more_rows, [0; LANES]);
        self.stacks.iter_mut().for_each(|stack| stack.resize(stack.len() + more_stack, 0));
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.registers.len() * size_of::<Row>() + self.stacks[0].len() * LANES
    }

    /// The number of its lane 0 among all the threads of the launch.
    pub fn first_thread(&self, launch: &Launch, block: u32) -> u64 {
        u64::from(block) * launch.config.block_dim.count() + (self.number * LANES) as u64
    }

    /// Removes the ready path that is furthest behind, joined with any others at that place.
    pub fn next_path(&mut self) -> Option<Path> {
        let ready = self.paths.iter().enumerate().filter(|(_, path)| path.state == State::Ready);
        let (at, _) = ready.min_by(|a, b| a.1.position_cmp(b.1))?;
        let mut next = self.paths.swap_remove(at);
        self.paths.retain(|path| {
            let joins = path.state == State::Ready && path.position_cmp(&next).is_eq();
            next.mask |= if joins { path.mask } else { 0 };
            !joins
        });
        Some(next)
    }

    /// Makes sleeping paths ready, and gives their lanes.
    pub fn wake(&mut self) -> u32 {
        let mut woken = 0;
        for path in self.paths.iter_mut().filter(|path| path.state == State::Asleep) {
            (woken, path.state) = (woken | path.mask, State::Ready);
        }
        woken
    }

    /// The lanes that `path`, at a collective instruction, must wait for.
    pub fn awaited(&self, module: &Module, path: &Path) -> u32 {
        let Op::Collective(collective) = &path.instruction(module).op else { return 0 };
        let masks = self.read(module, &path.frame, collective.mask);
        let own_masks = lanes(path.mask).filter(|&lane| masks[lane] >> lane & 1 == 1);
        own_masks.fold(0, |all, lane| all | masks[lane] as u32) & self.alive
    }

    #[inline]
    pub fn read<'r>(&'r self, module: &'r Module, frame: &Frame, reg: Reg) -> &'r Row {
        match reg.as_constant() {
            Some(index) => &module.constants[index],
            None => &self.registers[frame.registers.start + reg.0 as usize],
        }
    }

    #[inline]
    pub fn write(&mut self, frame: &Frame, reg: Reg, mask: u32, values: &Row) {
        let row = &mut self.registers[frame.registers.start + reg.0 as usize];
        // A lane that has exited has no use for its registers.
        if mask == self.alive {
            *row = *values;
        } else {
            lanes(mask).for_each(|lane| row[lane] = values[lane]);
        }
    }

    #[inline]
    pub fn compute(
        &mut self,
        module: &Module,
        frame: &Frame,
        alu: &Alu,
        to: Reg,
        from: &[Reg; 4],
        mask: u32,
    ) {
        if mask != self.alive || from.contains(&to) {
            let (mut result, source) =
                ([0; LANES], |index: usize| self.read(module, frame, from[index]));
            (alu.run)(&mut result, source(0), source(1), source(2), source(3));
            return self.write(frame, to, mask, &result);
        }
        // The usual case needs no copy: the result goes straight into its row.
        let (before, rest) = self.registers[frame.registers.start..].split_at_mut(to.0 as usize);
        let (result, after) = rest.split_at_mut(1);
        let source = |reg: Reg| match reg.as_constant() {
            Some(index) => &module.constants[index],
            None if reg.0 < to.0 => &before[reg.0 as usize],
            None => &after[(reg.0 - to.0 - 1) as usize],
        };
        (alu.run)(
            &mut result[0],
            source(from[0]),
            source(from[1]),
            source(from[2]),
            source(from[3]),
        );
    }

    /// Writes values that do not come from other registers.
    #[inline]
    pub fn write_defined(&mut self, frame: &Frame, reg: Reg, mask: u32, values: &Row) {
        self.write(frame, reg, mask, values);
        self.undefined.clear(frame.registers.start, reg, mask);
    }
}
