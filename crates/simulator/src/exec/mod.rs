//! The interpreter. `grid` chooses a cluster, `cluster` a block, `block` a warp and `warp` some of its
//! lanes; `step` and its neighbours carry out their instructions.

mod access;
mod block;
mod call;
mod cluster;
mod collective;
mod cores;
mod grid;
mod hopper;
mod marks;
mod printf;
mod step;
mod system;
mod together;
mod warp;
mod watch;

use crate::check::{Buffers, Races, Reports, Views};
use crate::counters::Counters;
use crate::error::Error;
use crate::finding::Location;
use crate::footprint::Footprint;
use crate::interface::Kernel;
use crate::launch::{Options, Outcome, Trace};
use crate::memory::{Memory, Storage};
use crate::panic::PanicRecord;
use crate::program::{Module, Slot};
use crate::shape::LaunchConfig;
use crate::sharing::Workloads;
use crate::watch::{Event, Watcher};

/// Why a launch ends early.
enum Stop {
    /// A finding says why.
    Reported,
    Refused(Error),
}

type Running<T = ()> = Result<T, Stop>;

/// All that the blocks of one launch share.
struct Launch<'a> {
    module: &'a Module,
    kernel: &'a Kernel,
    /// The kernel's position among the module's functions.
    entry: usize,
    memory: &'a mut Memory,
    config: LaunchConfig,
    options: Options,
    arguments: &'a [Vec<u8>],
    /// `None` unless this is one core's part of a launch.
    share: Option<cores::Share<'a>>,
    parameters: Storage,
    /// Where each shared variable that the kernel uses lies in a block's shared memory.
    shared_slots: Vec<Option<Slot>>,
    shared_bytes: usize,
    panic_record: Option<u64>,
    /// Whether it is a safe kernel.
    is_safe: bool,
    /// Whether `volatile` accesses are taken for the atomics that C programmers use them as.
    volatile_is_atomic: bool,
    has_proxy_fence: bool,
    buffers: Buffers,
    views: Views,
    races: Option<Races>,
    reports: Reports,
    /// By site.
    counters: Vec<Counters>,
    workloads: Workloads,
    output: Vec<u8>,
    trace: Trace,
    watcher: Option<Watcher<'a>>,
    steps: u64,
    /// The step by which another block must finish.
    deadline: u64,
    footprint: Footprint,
    resident_bytes: usize,
}

pub(crate) fn run(
    module: &Module,
    kernel: &Kernel,
    memory: &mut Memory,
    config: LaunchConfig,
    arguments: &[Vec<u8>],
    options: Options,
    watcher: Option<Watcher>,
) -> Result<Outcome, Error> {
    let mut launch = Launch::new(module, kernel, memory, config, arguments, options);
    launch.watcher = watcher.map(|watcher| watcher as Watcher);
    let clusters = launch.clusters().count() as u32;
    let ending = grid::run(&mut launch, 0..clusters);
    let outcome = launch.finish();
    match ending {
        Err(Stop::Refused(error)) => Err(error),
        _ => Ok(outcome),
    }
}

impl<'a> Launch<'a> {
    fn new(
        module: &'a Module,
        kernel: &'a Kernel,
        memory: &'a mut Memory,
        config: LaunchConfig,
        arguments: &'a [Vec<u8>],
        options: Options,
    ) -> Self {
        let entry =
            module.functions.iter().position(|function| function.name == kernel.name).unwrap_or(0);
        let mut parameters = Vec::new();
        for (slot, bytes) in module.functions[entry].parameters.iter().zip(arguments) {
            parameters.resize(slot.offset, 0);
            parameters.extend(bytes);
        }
        let (shared_slots, shared_bytes) = lay_out_shared(module, kernel, config);
        let reached =
            || module.functions.iter().filter(|function| kernel.reaches.contains(&function.name));
        let has_fence = reached().any(|function| function.has_fence);
        let has_other_barriers = reached().any(|function| function.has_other_barriers);
        Self {
            buffers: Buffers::new(module, kernel, memory, arguments, &shared_slots),
            views: Views::new(kernel, memory, arguments),
            is_safe: kernel.contract.is_some(),
            panic_record: module.address_of(PanicRecord::SYMBOL),
            // In Rust a volatile access races like any other; beside a fence it is meant as a flag.
            volatile_is_atomic: has_fence || kernel.signature.is_none(),
            has_proxy_fence: reached().any(|function| function.has_proxy_fence),
            races: options
                .checks
                .then(|| Races::new(module.sites.len(), has_fence || has_other_barriers)),
            counters: vec![Counters::default(); module.sites.len()],
            parameters: Storage::filled(parameters),
            reports: Reports::default(),
            workloads: Workloads::default(),
            output: Vec::new(),
            trace: Trace::default(),
            watcher: None,
            footprint: Footprint::default(),
            steps: 0,
            deadline: options.max_steps,
            resident_bytes: 0,
            module,
            kernel,
            entry,
            memory,
            config,
            options,
            arguments,
            share: None,
            shared_slots,
            shared_bytes,
        }
    }

    #[inline]
    fn tell(&mut self, event: Event) {
        if let Some(watcher) = &mut self.watcher {
            watcher(event);
        }
    }

    fn finish(mut self) -> Outcome {
        let panic = self.take_panic();
        let Self { module, kernel, memory, config, options, buffers, views, reports, .. } = self;
        let context = crate::check::Context {
            sites: &module.sites,
            kernel,
            memory,
            config,
            buffers: &buffers,
            views: &views,
        };
        let findings = reports.explain(&context, panic, options.checks);

        let lines = module.sites.iter().cloned().zip(self.counters);
        let mut lines: Vec<(Location, Counters)> =
            lines.filter(|(_, counters)| counters.instructions > 0).collect();
        lines.sort_by(|a, b| a.0.cmp(&b.0));
        let mut counters = Counters::default();
        lines.iter().for_each(|(_, line)| counters += *line);
        Outcome {
            findings,
            counters,
            lines,
            sharing: self.workloads.finish(config, &module.sites),
            output: String::from_utf8_lossy(&self.output).into_owned(),
            trace: self.trace,
            footprint: self.footprint.finish(),
            writers: self
                .races
                .map(|races| races.into_writers(module.sites.clone(), config))
                .unwrap_or_default(),
        }
    }

    /// Reads the module's panic record as a host would on a GPU, and clears it for the next launch.
    fn take_panic(&mut self) -> Option<crate::Finding> {
        let address = self.panic_record?;
        let record =
            PanicRecord(self.memory.try_read(address, PanicRecord::SIZE)?.try_into().ok()?);
        self.memory.fill(address, PanicRecord::SIZE, 0);
        let read = |address, len| self.memory.try_read(address, len).map(<[u8]>::to_vec);
        (record.count() > 0).then(|| record.finding(&self.module.interface, read))
    }
}

/// Statics in the order that they were declared, and then the memory that the launch asked for.
fn lay_out_shared(
    module: &Module,
    kernel: &Kernel,
    config: LaunchConfig,
) -> (Vec<Option<Slot>>, usize) {
    let (mut slots, mut end) = (vec![None; module.shared.len()], 0usize);
    for id in (1..slots.len()).chain([0]) {
        let variable = &module.shared[id];
        if variable.bytes.is_none() || kernel.reaches.contains(&variable.owner) {
            let bytes = variable.bytes.unwrap_or(config.shared_mem_bytes.into()) as usize;
            let offset = end.next_multiple_of(variable.align as usize);
            (slots[id], end) = (Some(Slot { offset, bytes }), offset + bytes);
        }
    }
    (slots, end)
}
