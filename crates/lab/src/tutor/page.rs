//! What a lab's page asks of the tutor. It shares the terminal's progress.

use super::Tutor;
use crate::catalog::Lab;
use crate::progress::Status;
use crate::{Verdict, checker};
use anyhow::Result;
use judge::FailedCase;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Standing {
    status: Status,
    /// How many have been shown.
    hints: usize,
}

impl Tutor {
    pub fn standing(&self, lab: &Lab) -> Standing {
        Standing { status: self.progress.status(lab), hints: self.progress.hints(lab).len() }
    }

    /// Of every lab, by its name.
    pub fn standings(&self) -> BTreeMap<&str, Standing> {
        self.catalog.labs.iter().map(|lab| (&*lab.name, self.standing(lab))).collect()
    }

    /// Notes that the reader has seen so many hints.
    pub fn note_hints(&mut self, lab: &Lab, count: usize) -> Result<()> {
        self.update(|progress| {
            let shown = &mut progress.record(lab).hints;
            *shown = count.min(lab.hints.len()).max(*shown);
        })
    }

    /// As `cargo lab check NAME`. A failure may come with its case.
    ///
    /// A lab that is not started is run too, so that the reader can watch its skeleton go wrong.
    pub fn check_for_a_page(&mut self, lab: &Lab) -> Result<(Verdict, Option<FailedCase>)> {
        let scratch = checker::scratch_dir()?;
        let file = scratch.path().join("failed-case.json");
        let mut verdict = self.check_saving(lab, Some(&file))?;
        if verdict.is_pass() {
            self.leave(lab)?;
        } else if let Verdict::NotStarted = verdict
            && let failed @ Verdict::Failed(_) = checker::judge_attempt(lab, Some(&file))?
        {
            verdict = failed;
        }
        let saved = std::fs::read(file).ok().filter(|_| !verdict.is_pass());
        Ok((verdict, saved.and_then(|bytes| serde_json::from_slice(&bytes).ok())))
    }
}
