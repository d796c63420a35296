//! The simulator as a device. Like a GPU, it queues launches and reports their errors later.

use crate::buffer::Source;
use crate::device::Properties;
use crate::error::{Error, Failure, Result, Sources};
use crate::graph::Launch;
use crate::kept::{KeptLaunch, MOST_KEPT};
use crate::module::Code;
use simulator::{AccessKind, Finding, Location, Reach, Stamp, StreamOrder, Timeline, Work};
use simulator::{LaunchConfig, Memory, Options, Outcome, RustParameter, limits};
use std::sync::Arc;

/// What a finding calls the copies that cross to the host's memory.
pub(crate) const UPLOAD: &str = "the upload";
pub(crate) const DOWNLOAD: &str = "the download";

pub(crate) fn properties() -> Properties {
    Properties {
        name: "simulator".into(),
        compute_capability: (7, 0),
        multiprocessors: 4,
        warp_size: 32,
        max_threads_per_block: LaunchConfig::MAX_BLOCK_THREADS,
        max_threads_per_multiprocessor: limits::MULTIPROCESSOR.max_threads,
        multiprocessor: limits::MULTIPROCESSOR,
        total_memory: limits::MEMORY_BYTES,
    }
}

pub(crate) struct Builds {
    pub modules: simulator::Builds,
    sources: Sources,
    ptx: Arc<str>,
    checking_ptx: Option<Arc<str>>,
}

impl Builds {
    fn keep(&self, launch: &Launch, memory: &Memory) -> KeptLaunch {
        let value = |variable: &RustParameter| {
            let address = *self.modules.addresses_of(&variable.name).first()?;
            Some((
                variable.name.clone(),
                memory.read(address, variable.element_bytes as usize).into(),
            ))
        };
        KeptLaunch {
            ptx: self.ptx.clone(),
            checking_ptx: self.checking_ptx.clone(),
            sources: self.sources.to_vec(),
            kernel: launch.name.clone(),
            config: launch.config,
            parameters: launch.parameters.clone(),
            statics: self.modules.optimised.interface().statics.iter().filter_map(value).collect(),
            memory: memory.clone(),
            has_findings: false,
        }
    }
}

struct Queued {
    builds: Arc<Builds>,
    launch: Launch,
    options: Options,
    stamp: Stamp,
}

/// What the simulator adds to a log.
#[derive(Default)]
pub(crate) struct Seen {
    pub outcomes: Vec<Outcome>,
    pub timeline: Timeline,
}

#[derive(Default)]
pub(crate) struct Simulator {
    pub memory: Memory,
    pub options: Options,
    pub order: StreamOrder<Sources>,
    /// The launches of every stream, in the order that they were asked for.
    queue: Vec<Queued>,
    /// The first error that nobody has been told of yet.
    error: Option<Error>,
    /// There while a log is being kept.
    seen: Option<Seen>,
    /// There while launches are being kept.
    pub kept: Option<Vec<KeptLaunch>>,
}

impl Simulator {
    pub fn load(&mut self, code: &Code, sources: &Sources) -> Result<Builds> {
        let modules = simulator::Builds::load(code.ptx, code.checking_ptx, &mut self.memory)?;
        let (ptx, checking_ptx) = (code.ptx.into(), code.checking_ptx.map(Arc::from));
        Ok(Builds { modules, sources: sources.clone(), ptx, checking_ptx })
    }

    pub fn queue(&mut self, stream: usize, builds: &Arc<Builds>, launch: Launch) {
        let (builds, stamp) = (builds.clone(), self.order.advance(stream));
        self.add_to_timeline(&stamp);
        self.queue.push(Queued { builds, launch, options: self.options, stamp });
    }

    pub fn is_idle(&self) -> bool {
        self.queue.is_empty()
    }

    /// Runs the queue, and then gives access to the memory.
    pub fn finish(&mut self) -> Result<&mut Memory> {
        self.run_queue();
        self.error.take().map_or(Ok(&mut self.memory), Err)
    }

    pub fn synchronize(&mut self, stream: usize) -> Result<()> {
        let result = self.finish().map(drop);
        self.order.host_waits(stream);
        result
    }

    /// The memory, for a copy or a clearing of so many bytes at each of `places`. What is queued
    /// comes first; its error, as on a GPU, is for whoever waits.
    #[track_caller]
    pub fn touch(
        &mut self,
        (stream, what): (usize, &str),
        places: &[(AccessKind, u64)],
        bytes: usize,
    ) -> &mut Memory {
        self.run_queue();
        if bytes == 0 {
            return &mut self.memory;
        }
        let stamp = self.order.advance(stream);
        if matches!(what, UPLOAD | DOWNLOAD) {
            self.add_to_timeline(&stamp);
        }
        if self.options.checks {
            let caller = std::panic::Location::caller();
            let reach = |&(kind, start): &(AccessKind, u64)| Reach {
                buffer: "one buffer".into(),
                kind,
                location: Location { file: caller.file().replace('\\', "/"), line: caller.line() },
                spans: std::iter::once(start..start + bytes as u64).collect(),
            };
            let reaches = places.iter().map(reach).collect();
            self.enter(Work { stamp, what: what.into(), reaches, tag: None });
        }
        &mut self.memory
    }

    fn add_to_timeline(&mut self, stamp: &Stamp) {
        if let Some(seen) = &mut self.seen {
            seen.timeline.add(stamp);
        }
    }

    fn enter(&mut self, work: Work<Sources>) {
        let race = self.order.enter(work);
        self.note_race(race);
    }

    fn note_race(&mut self, race: Option<(Finding, Vec<Sources>)>) {
        if let Some((finding, sources)) = race {
            self.error.get_or_insert(Error::kernel(vec![finding], &sources.concat().into()));
        }
    }

    pub fn free(&mut self, address: u64, source: &Source) {
        self.run_queue();
        if let Source::SimulatedPool(stream) = *source {
            let race = self.order.free_to_pool(stream, address);
            self.note_race(race);
        } else if let Some(seen) = &mut self.seen {
            seen.timeline.wait_for_all();
        }
        self.order.forget(address);
        self.memory.free(address);
    }

    /// Starts or ends a log. What is queued now belongs to the time before.
    pub fn swap_seen(&mut self, seen: Option<Seen>) -> Option<Seen> {
        self.run_queue();
        std::mem::replace(&mut self.seen, seen)
    }

    fn run_queue(&mut self) {
        for Queued { builds, mut launch, options, stamp } in std::mem::take(&mut self.queue) {
            self.memory.given = std::mem::take(&mut launch.given);
            let before = self.kept.is_some().then(|| builds.keep(&launch, &self.memory));
            let Launch { name, config, parameters, .. } = launch;
            let options =
                Options { footprint: options.checks && self.order.has_several(), ..options };
            let outcome =
                builds.modules.launch(&mut self.memory, &name, config, &parameters, options);
            if let Some((kept, before)) = self.kept.as_mut().zip(before) {
                let has_findings = outcome.as_ref().is_ok_and(|it| !it.findings.is_empty());
                let is_first_found = has_findings && kept.iter().all(|other| !other.has_findings);
                if kept.len() < MOST_KEPT || is_first_found {
                    kept.push(KeptLaunch { has_findings, ..before });
                }
            }
            let result = outcome.map_err(Error::from).and_then(|mut outcome| {
                let (what, reaches) =
                    (format!("the kernel `{name}`"), std::mem::take(&mut outcome.footprint));
                self.enter(Work { stamp, what, reaches, tag: Some(builds.sources.clone()) });
                self.deliver(outcome, &builds.sources)
            });
            if let Err(error) = result {
                self.error.get_or_insert(error);
            }
        }
    }

    fn deliver(&mut self, outcome: Outcome, sources: &Sources) -> Result<()> {
        let (has_errors, failure) = (
            outcome.has_errors(),
            Failure { findings: outcome.findings.clone(), sources: sources.clone() },
        );
        match &mut self.seen {
            Some(seen) => seen.outcomes.push(outcome),
            None => {
                print!("{}", outcome.output);
                if !has_errors && !failure.findings.is_empty() {
                    eprintln!("{failure}");
                }
            }
        }
        if has_errors { Err(Error::Kernel(Box::new(failure))) } else { Ok(()) }
    }
}
