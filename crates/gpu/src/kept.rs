//! Launches on the simulator, each kept with all that is needed to run it again.

use crate::device::{Backend, Device};
use crate::lock;
use simulator::{LaunchConfig, Memory};
use std::sync::Arc;

/// See [`Device::keeping_launches`].
#[derive(Debug, Clone)]
pub struct KeptLaunch {
    /// The optimised build of its module.
    pub ptx: Arc<str>,
    /// The checking build, if there is one.
    pub checking_ptx: Option<Arc<str>>,
    /// The path and text of each source file.
    pub sources: Vec<(String, String)>,
    /// The kernel's name.
    pub kernel: String,
    /// Its grid and its blocks.
    pub config: LaunchConfig,
    /// The bytes of each PTX parameter.
    pub parameters: Vec<Vec<u8>>,
    /// The name and the bytes of each static that the host can fill.
    pub statics: Vec<(String, Vec<u8>)>,
    /// As it was before the launch.
    pub memory: Memory,
    /// Whether the simulator found anything in it.
    pub has_findings: bool,
}

/// So many launches are kept. Past that, only the first with a finding is.
pub(crate) const MOST_KEPT: usize = 8;

impl Device {
    /// Runs `work`, and returns with its result the first few launches that ran meanwhile, and the
    /// first that had a finding. A GPU keeps none.
    pub fn keeping_launches<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<KeptLaunch>) {
        let Backend::Sim(sim) = self.backend() else { return (work(), Vec::new()) };
        lock(sim).kept = Some(Vec::new());
        let result = work();
        let kept = lock(sim).kept.take();
        (result, kept.unwrap_or_default())
    }
}
