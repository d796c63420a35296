//! A module's two builds, run as one.

use crate::watch::Watcher;
use crate::{Error, Kind, LaunchConfig, Memory, Module, Options, Outcome};

pub struct Builds {
    pub optimised: Module,
    checking: Option<Module>,
}

impl Builds {
    pub fn load(ptx: &str, checking_ptx: Option<&str>, memory: &mut Memory) -> Result<Self, Error> {
        let mut load = |ptx| Module::load(ptx, memory);
        Ok(Self { optimised: load(ptx)?, checking: checking_ptx.map(load).transpose()? })
    }

    /// Where each build keeps the static of this name.
    pub fn addresses_of(&self, name: &str) -> Vec<u64> {
        let modules = std::iter::once(&self.optimised).chain(&self.checking);
        modules.filter_map(|module| module.address_of(name)).collect()
    }

    /// As [`Module::launch`]. Findings and traces come from the checking build, and counters from the
    /// optimised one. So do the results, unless there is an error for them to agree with.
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

    /// As [`launch`](Self::launch), and tells `watcher` all that the build which is checked does.
    pub fn watch(
        &self,
        memory: &mut Memory,
        kernel: &str,
        config: LaunchConfig,
        arguments: &[Vec<u8>],
        options: Options,
        watcher: Watcher,
    ) -> Result<Outcome, Error> {
        self.launch_with(memory, kernel, config, arguments, options, Some(watcher))
    }

    fn launch_with(
        &self,
        memory: &mut Memory,
        kernel: &str,
        config: LaunchConfig,
        arguments: &[Vec<u8>],
        options: Options,
        watcher: Option<Watcher>,
    ) -> Result<Outcome, Error> {
        let watched = |module: &Module, memory: &mut Memory| {
            module.launch_with(memory, kernel, config, arguments, options, watcher)
        };
        let Some(checking) = self.checking.as_ref().filter(|_| options.checks) else {
            return watched(&self.optimised, memory);
        };
        let mut checked_memory = memory.clone();
        let checked = watched(checking, &mut checked_memory)?;
        // There is no need to wait as long again for a kernel that is known not to end.
        let hangs = checked.findings.iter().any(|finding| finding.kind == Kind::NoProgress);
        let max_steps = options.max_steps / if hangs { 20 } else { 1 };
        let unchecked = Options { max_steps, ..Options::default() };
        let plain = self.optimised.launch(memory, kernel, config, arguments, unchecked)?;
        if checked.has_errors() {
            *memory = checked_memory;
            let Outcome { counters, lines, sharing, .. } = plain;
            return Ok(Outcome { counters, lines, sharing, ..checked });
        }
        Ok(Outcome {
            findings: [plain.findings, checked.findings].concat(),
            trace: checked.trace,
            writers: checked.writers,
            footprint: checked.footprint,
            ..plain
        })
    }
}
