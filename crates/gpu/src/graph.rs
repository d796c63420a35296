//! Launches that are recorded once, and then queued all together as often as you like.

use crate::error::Result;
use crate::module::Module;
use crate::stream::{Stream, Target};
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

/// See [`Stream::capture`].
pub struct Graph {
    stream: Stream,
    /// A GPU's driver has its own form. It comes first so that it goes before the modules do.
    built: Option<cuda::Graph>,
    launches: Vec<Launch>,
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
        let launches = std::mem::take(&mut *lock(&captured));
        let built = match self.target()? {
            Target::Cuda(gpu, _) => Some(gpu.build_graph(&launches)?),
            Target::Sim(_) => None,
        };
        Ok(Graph { stream: self.clone(), built, launches })
    }
}

impl Graph {
    /// Queues all the launches, on the stream that they were captured for.
    ///
    /// # Safety
    /// A graph holds bare addresses, so every buffer that was given to a launch must still be there.
    /// Nor does it wait for other streams, even for its safe kernels: order those yourself.
    pub unsafe fn launch(&self) -> Result<()> {
        match (self.stream.target()?, &self.built) {
            (Target::Cuda(gpu, stream), Some(built)) => unsafe { gpu.launch_graph(stream, built) },
            _ => self.launches.iter().try_for_each(|launch| self.stream.queue(launch.clone())),
        }
    }
}
