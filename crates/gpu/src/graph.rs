//! Launches that are recorded once, and then queued all together as often as you like.

use crate::error::Result;
use crate::module::Module;
use crate::stream::{Stream, Target};
use crate::usage::Use;
use crate::{LaunchConfig, cuda, lock};
use std::ops::Range;
use std::sync::Arc;

/// A launch that has been checked.
#[derive(Clone)]
pub(crate) struct Launch {
    pub module: Module,
    pub name: String,
    pub config: LaunchConfig,
    pub parameters: Vec<Vec<u8>>,
    /// The addresses of the buffers among them.
    pub given: Vec<Range<u64>>,
}

/// What a stream gathers while it is capturing.
#[derive(Default)]
pub(crate) struct Captured {
    pub launches: Vec<Launch>,
    uses: Vec<Use>,
}

impl Captured {
    /// Many launches use the same few buffers, and each is kept once.
    pub fn add_use(&mut self, new: Use) {
        let is_same = |old: &Use| {
            Arc::ptr_eq(&old.usage, &new.usage)
                && old.access == new.access
                && old.addresses == new.addresses
        };
        if !self.uses.iter().rev().any(is_same) {
            self.uses.push(new);
        }
    }
}

/// See [`Stream::capture`].
pub struct Graph {
    stream: Stream,
    /// A GPU's driver has its own form. It comes first so that it goes before the modules do.
    built: Option<cuda::Graph>,
    launches: Vec<Launch>,
    uses: Vec<Use>,
}

impl Stream {
    /// Whether this is the stream that [`capture`](Self::capture) gives its work.
    pub fn is_capturing(&self) -> bool {
        self.captured.is_some()
    }

    /// Records the launches that `work` makes on the stream that it is given, and runs none of them.
    pub fn capture(&self, work: impl FnOnce(&Stream) -> Result<()>) -> Result<Graph> {
        let (mut recorder, captured) = (self.clone(), Arc::default());
        recorder.captured = Some(Arc::clone(&captured));
        work(&recorder)?;
        let Captured { launches, uses } = std::mem::take(&mut *lock(&captured));
        let built = match self.target()? {
            Target::Cuda(gpu, _) => Some(gpu.build_graph(&launches)?),
            Target::Sim(_) => None,
        };
        Ok(Graph { stream: self.clone(), built, launches, uses })
    }
}

impl Graph {
    /// Queues all the launches, on the stream that they were captured for.
    ///
    /// # Safety
    /// A graph holds bare addresses, so every buffer that was given to a launch must still be there.
    /// It borrows none of them, so no other thread of the host may be using one meanwhile.
    pub unsafe fn launch(&self) -> Result<()> {
        for Use { usage, access, addresses } in &self.uses {
            usage.enter(&self.stream, *access, addresses.clone())?;
        }
        match (self.stream.target()?, &self.built) {
            (Target::Cuda(gpu, stream), Some(built)) => unsafe { gpu.launch_graph(stream, built) },
            _ => self.launches.iter().try_for_each(|launch| self.stream.queue(launch.clone())),
        }
    }
}
