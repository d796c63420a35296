//! Shares a launch's blocks among the processor's cores.
//!
//! Each core runs a range of blocks on its own copy of the outputs, and notes which bytes it touches.
//! If none touched what another wrote, the order made no difference, and their writes are kept.
//! Otherwise all is thrown away, and the blocks run in turn. So the result never depends on timing.

use super::{Launch, grid};
use crate::counters::Counters;
use crate::launch::AccessKind;
use crate::memory::{Memory, Region, words};
use crate::program::{Op, Order, Special};
use crate::sharing::Workloads;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

/// What one more core costs, in steps: to start it, and to copy an output of so many bytes there and back.
const STEPS_TO_START: u64 = 10_000;
const BYTES_IN_A_STEP: u64 = 16;
/// The most that all the copies may take.
const COPIED_BYTES: u64 = 1 << 30;

/// One core's part of a launch.
pub(super) struct Share<'a> {
    outputs: Vec<Touched>,
    /// Any core sets it, for them all.
    is_abandoned: &'a AtomicBool,
}

/// A bit for each byte of an output.
struct Touched {
    id: u32,
    read: Vec<u64>,
    written: Vec<u64>,
}

/// What a core has done.
struct Part {
    outputs: Vec<Touched>,
    memory: Memory,
    counters: Vec<Counters>,
    workloads: Workloads,
    steps: u64,
}

impl Share<'_> {
    /// Notes an access to global memory. One that may be a signal to another block ends the attempt.
    #[inline]
    pub fn note(
        &mut self,
        id: u32,
        kind: AccessKind,
        order: Order,
        spans: impl IntoIterator<Item = Range<usize>>,
    ) {
        let bits = match (self.outputs.iter_mut().find(|output| output.id == id), kind, order) {
            (None, AccessKind::Read, Order::Plain) => return,
            (Some(output), AccessKind::Read, Order::Plain) => &mut output.read,
            (Some(output), AccessKind::Write, Order::Plain) => &mut output.written,
            _ => return self.is_abandoned.store(true, Relaxed),
        };
        spans.into_iter().flat_map(words).for_each(|(word, these)| bits[word] |= these);
    }

    pub fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }
}

/// Runs `blocks` side by side, if that pays and changes nothing, and gives whether it has.
/// `launch` has run its first block for a while, which shows how much work the others are.
pub(super) fn try_to_run(launch: &mut Launch, blocks: Range<u32>) -> bool {
    let outputs = outputs(launch);
    let cores = cores_worth_using(launch, blocks.len() as u64, &outputs);
    if cores < 2 || depends_on_order(launch) {
        return false;
    }
    let Launch { module, kernel, config, arguments, options, .. } = *launch;
    let (memory, is_abandoned) = (&*launch.memory, AtomicBool::new(false));
    let run = |core: u64| {
        let edge = |core: u64| blocks.start + (blocks.len() as u64 * core / cores) as u32;
        let mut memory = memory.clone();
        let mut own = Launch::new(module, kernel, &mut memory, config, arguments, options);
        let outputs = outputs.iter().map(|(id, bytes)| Touched::new(*id, *bytes)).collect();
        own.share = Some(Share { outputs, is_abandoned: &is_abandoned });
        if grid::run(&mut own, edge(core)..edge(core + 1)).is_err() || own.reports.any() {
            is_abandoned.store(true, Relaxed);
        }
        let Launch { share, counters, workloads, steps, .. } = own;
        let outputs = share?.outputs;
        memory.keep_only(|id| outputs.iter().any(|output| output.id == id && output.is_written()));
        Some(Part { outputs, memory, counters, workloads, steps })
    };
    let parts: Option<Vec<Part>> = thread::scope(|scope| {
        let spawn = |core| thread::Builder::new().spawn_scoped(scope, move || run(core)).ok();
        let others: Vec<_> = (1..cores).map(spawn).collect();
        let first = run(0);
        let join = |other: Option<thread::ScopedJoinHandle<_>>| {
            other?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        [first].into_iter().chain(others.into_iter().map(join)).collect()
    });
    let parts = parts.filter(|parts| !is_abandoned.load(Relaxed) && are_independent(parts));
    parts.map(|parts| parts.into_iter().for_each(|part| keep(launch, part))).is_some()
}

/// The id and the size of each allocation that the kernel is expected to write.
fn outputs(launch: &Launch) -> Vec<(u32, u64)> {
    let buffers = launch.buffers.0.iter().filter(|(_, buffer)| buffer.is_output);
    let global = buffers.filter_map(|(region, buffer)| match region {
        Region::Global(id) => Some((*id, buffer.bytes)),
        _ => None,
    });
    global.collect()
}

fn cores_worth_using(launch: &Launch, blocks: u64, outputs: &[(u32, u64)]) -> u64 {
    let bytes: u64 = outputs.iter().map(|(_, bytes)| bytes).sum();
    let paid_for = launch.steps.saturating_mul(blocks) / (STEPS_TO_START + bytes / BYTES_IN_A_STEP);
    match paid_for.min(blocks).min(COPIED_BYTES / bytes.max(1)) {
        0 | 1 => 1,
        // There is one in a browser.
        most => most.min(thread::available_parallelism().map_or(1, usize::from) as u64),
    }
}

/// Whether something other than memory would show which block ran first.
fn depends_on_order(launch: &Launch) -> bool {
    let mut reached = launch
        .module
        .functions
        .iter()
        .filter(|function| launch.kernel.reaches.contains(&function.name));
    let is_clock = |op: &Op| matches!(op, Op::Special { which: Special::Clock, .. });
    launch.options.is_watching()
        || launch.reports.any()
        || launch.counters.iter().any(|counters| counters.global_atomics > 0)
        || reached.any(|function| {
            function.system_call.is_some()
                || function.code.iter().any(|instruction| is_clock(&instruction.op))
        })
}

fn are_independent(parts: &[Part]) -> bool {
    (0..parts[0].outputs.len()).all(|output| {
        (0..parts[0].outputs[output].read.len()).all(|word| {
            let (mut touched, mut written, mut clash) = (0, 0, 0);
            for own in parts.iter().map(|part| &part.outputs[output]) {
                clash |= own.written[word] & touched | own.read[word] & written;
                touched |= own.read[word] | own.written[word];
                written |= own.written[word];
            }
            clash == 0
        })
    })
}

fn keep(launch: &mut Launch, part: Part) {
    for output in &part.outputs {
        for run in output.written_runs() {
            let address = Region::Global(output.id).base() + run.start as u64;
            launch.memory.write(address, part.memory.read(address, run.len()));
        }
    }
    launch.counters.iter_mut().zip(part.counters).for_each(|(all, own)| *all += own);
    launch.workloads.append(&part.workloads);
    launch.steps += part.steps;
    launch.deadline = launch.steps.saturating_add(launch.options.max_steps);
}

impl Touched {
    fn new(id: u32, bytes: u64) -> Self {
        let words = bytes.div_ceil(64) as usize;
        Self { id, read: vec![0; words], written: vec![0; words] }
    }

    fn is_written(&self) -> bool {
        self.written.iter().any(|bits| *bits != 0)
    }

    /// No run crosses from one word to the next.
    fn written_runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.written.iter().enumerate().flat_map(|(word, bits)| {
            let mut left = *bits;
            std::iter::from_fn(move || {
                let start = (left != 0).then(|| left.trailing_zeros())?;
                let end = start + (left >> start).trailing_ones();
                left &= u64::MAX.unbounded_shl(end);
                Some(64 * word + start as usize..64 * word + end as usize)
            })
        })
    }
}
