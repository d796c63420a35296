//! The case that an answer failed on, saved for the book's stepper.

use anyhow::{Error, Result};
use explorer::{Code, Replay};
use gpu::KeptLaunch;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A launch whose device held more than this is not saved.
const MOST_BYTES: u64 = 4 << 20;

/// The cases that a failure may turn out to be about.
#[derive(Default)]
pub(crate) struct KeptCases {
    pub latest: Option<KeptCase>,
    /// The first that missed a technique.
    pub missed: Option<KeptCase>,
}

#[derive(Clone)]
pub(crate) struct KeptCase {
    pub given: String,
    pub launches: Vec<KeptLaunch>,
    pub clues: Clues,
}

impl KeptCases {
    /// A check may find fault with a case after it is over, so this goes by what `error` names.
    pub fn save_the_one_of(self, error: &Error, path: &Path) -> Result<()> {
        let said = format!("{error:#}");
        let is_named = |case: &KeptCase| said.contains(&format!("with {}:", case.given));
        if let Some(case) = [self.latest, self.missed].into_iter().flatten().find(is_named) {
            std::fs::write(path, serde_json::to_vec(&FailedCase::of(case))?)?;
        }
        Ok(())
    }
}

#[derive(Clone, Default)]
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
    fn of(KeptCase { given, launches, clues }: KeptCase) -> Self {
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
        Self { given, launches: launches.into_iter().filter_map(save).collect() }
    }
}
