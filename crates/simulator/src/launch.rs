//! Running a kernel: what goes in and what comes out.

use crate::check::Writers;
use crate::counters::Counters;
use crate::error::Error;
use crate::finding::{Finding, Location};
use crate::footprint::Reach;
use crate::memory::Memory;
use crate::program::Module;
use crate::shape::{LaunchConfig, Thread};
use crate::sharing::Sharing;
use crate::watch::Watcher;
use crate::{exec, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Looks for races, uninitialised reads, split barriers and unwritten output. What would crash
    /// or hang a GPU is found either way.
    pub checks: bool,
    /// How many steps may pass without any block finishing.
    pub max_steps: u64,
    pub tracing: Tracing,
    /// Fills in [`Outcome::footprint`].
    pub footprint: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            checks: false,
            max_steps: limits::DEFAULT_MAX_STEPS,
            tracing: Tracing::Off,
            footprint: false,
        }
    }
}

impl Options {
    pub fn checked() -> Self {
        Self { checks: true, ..Self::default() }
    }

    /// Whether every access must be seen, in order.
    #[inline]
    pub(crate) fn is_watching(&self) -> bool {
        self.checks || self.tracing != Tracing::Off
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    Off,
    /// Records the first so many accesses to global and shared memory, and the strides among them.
    First(usize),
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// Errors first.
    pub findings: Vec<Finding>,
    pub counters: Counters,
    /// The counters of each source line that ran, in order.
    pub lines: Vec<(Location, Counters)>,
    pub sharing: Sharing,
    /// What the kernel printed.
    pub output: String,
    pub trace: Trace,
    /// Who last wrote each address. Empty unless the checks were on.
    pub writers: Writers,
    pub footprint: Vec<Reach>,
}

impl Outcome {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

/// Who touched what, in the order that the simulator ran.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub touches: Vec<Touch>,
    pub strides: Vec<Stride>,
    /// Whether there were more than were asked for.
    pub is_cut: bool,
}

/// Some lanes of one warp, on one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stride {
    /// The warp's lane 0.
    pub first: Thread,
    /// A bit for each lane that is running.
    pub lanes: u32,
    pub location: Location,
    /// How many touches came before it.
    pub touches: usize,
}

/// One thread's access to memory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Touch {
    /// The same for the threads of one warp that made this access together.
    pub request: u64,
    pub thread: Thread,
    pub kind: AccessKind,
    pub buffer: String,
    pub is_shared: bool,
    /// In bytes from the start of the buffer.
    pub offset: u64,
    pub bytes: u64,
    /// The sectors or wavefronts of the whole request.
    pub cost: u64,
    pub location: Location,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    Write,
    /// Reads, changes and writes in one step.
    Atomic,
}

impl Module {
    /// Runs `kernel` to its end, on the memory that the module was loaded into or a clone of it.
    /// There is one argument for each `.param`, as little-endian bytes.
    pub fn launch(
        &self,
        memory: &mut Memory,
        kernel: &str,
        config: LaunchConfig,
        arguments: &[Vec<u8>],
        options: Options,
    ) -> Result<Outcome, Error> {
        self.launch_with(memory, kernel, config, arguments, options, None)
    }

    pub(crate) fn launch_with(
        &self,
        memory: &mut Memory,
        kernel: &str,
        config: LaunchConfig,
        arguments: &[Vec<u8>],
        mut options: Options,
        watcher: Option<Watcher>,
    ) -> Result<Outcome, Error> {
        // A trace, even an empty one, makes a launch take each instruction in order.
        if watcher.is_some() && options.tracing == Tracing::Off {
            options.tracing = Tracing::First(0);
        }
        let kernel = self.interface.kernel(kernel)?;
        kernel.check_arguments(arguments)?;
        let refusal = config.refusal(kernel, &kernel.simulated_multiprocessor());
        let breach = || kernel.breach(config, arguments.iter().map(Vec::as_slice));
        if let Some(refusal) = refusal.or_else(breach) {
            return Ok(Outcome { findings: vec![refusal], ..Outcome::default() });
        }
        let mut reached =
            self.functions.iter().filter(|function| kernel.reaches.contains(&function.name));
        if let Some(error) = reached.find_map(|function| function.unsupported.clone()) {
            return Err(error);
        }
        if config.threads() > limits::THREADS {
            let (threads, limit) = (config.threads(), limits::THREADS);
            return Err(Error::Limit(format!(
                "the launch has {threads} threads, and the simulator's limit is {limit}"
            )));
        }
        exec::run(self, kernel, memory, config, arguments, options, watcher)
    }
}
