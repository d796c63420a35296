//! The case that an answer failed on, saved for the book's stepper.

use anyhow::Result;
use explorer::{Code, Replay};
use gpu::KeptLaunch;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A launch whose device held more than this is not saved.
const MOST_BYTES: u64 = 4 << 20;

#[derive(Default)]
pub(crate) struct Clues {
    /// The length of a row, if the output has rows.
    pub columns: Option<usize>,
    /// The address of the first wrong element, and its right value.
    pub wrong: Option<(u64, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct FailedCase {
    /// As the verdict describes it.
    pub given: String,
    /// Those that can be stepped through: none on a GPU, and none without a checking build.
    pub launches: Vec<SavedLaunch>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedLaunch {
    pub kernel: String,
    pub has_findings: bool,
    /// A [`Replay`], as JSON.
    pub replay: String,
}

impl FailedCase {
    pub(crate) fn new(given: &str, launches: Vec<KeptLaunch>, clues: &Clues) -> Self {
        let save = |launch: KeptLaunch| {
            let KeptLaunch { kernel, memory, sources, has_findings, .. } = launch;
            if memory.total() - memory.available() > MOST_BYTES {
                return None;
            }
            let checking = Some(launch.checking_ptx?.to_string());
            let replay = Replay {
                code: Code { ptx: launch.ptx.to_string(), checking, sources },
                kernel: kernel.clone(),
                shape: launch.config.into(),
                parameters: launch.parameters,
                statics: launch.statics,
                memory: (&memory).into(),
                columns: clues.columns.map(|columns| columns as u64),
                wrong: clues.wrong.clone(),
            };
            Some(SavedLaunch { kernel, has_findings, replay: serde_json::to_string(&replay).ok()? })
        };
        Self { given: given.into(), launches: launches.into_iter().filter_map(save).collect() }
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        Ok(std::fs::write(path, serde_json::to_vec(self)?)?)
    }
}
