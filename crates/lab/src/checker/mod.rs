//! The one checker. It builds a single lab, and runs it in a process of its own with a time limit,
//! so that whatever the lab does is that lab's verdict and no other's.

pub mod libraries;
mod process;
mod program;

use crate::catalog::{Lab, LabKind};
use crate::{Built, built, root};
use anyhow::Result;
use judge::Submission;
use kernel_builder::Flavour;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Verdict {
    NotStarted,
    Passed,
    Failed(String),
}

/// Checks the reader's attempt. An error is the course's trouble, not the lab's.
pub fn check(lab: &Lab) -> Result<Verdict> {
    let (file, path) = (lab.exercise_file(), lab.exercise_path());
    if !file.exists() {
        let name = &lab.name;
        Ok(Verdict::Failed(format!("{path} is missing; `cargo lab reset {name}` puts it back")))
    } else if !lab.is_started()? {
        Ok(Verdict::NotStarted)
    } else if std::str::from_utf8(&fs::read(&file)?).is_err() {
        Ok(Verdict::Failed(format!("{path} is not UTF-8; choose that encoding when you save it")))
    } else {
        check_file(lab, file.strip_prefix(root()).unwrap_or(&file), TIME_LIMIT)
    }
}

/// Builds what the lab's check needs, so that the first save is not kept waiting.
pub fn prepare(lab: &Lab) -> Result<()> {
    match lab.kind {
        LabKind::Kernel => program::for_kernel_lab(lab).map(drop),
        LabKind::Host => program::needs(lab, Some(&lab.exercise_file())).build().map(drop),
    }
}

/// Checks any file, given by its path from the top of the course, as an answer to `lab`.
pub fn check_file(lab: &Lab, file: &Path, time_limit: Duration) -> Result<Verdict> {
    let scratch = scratch_dir()?;
    let judge = match lab.kind {
        LabKind::Kernel => kernel_judge(lab, file, scratch.path())?,
        LabKind::Host => program::for_host_lab(lab, file, scratch.path())?.map(Command::new),
    };
    match judge {
        Ok(judge) => process::run(judge, &scratch.path().join("output"), time_limit),
        Err(compile_error) => Ok(Verdict::Failed(compile_error)),
    }
}

/// A folder under `target/` that is removed when it is dropped.
pub fn scratch_dir() -> Result<tempfile::TempDir> {
    let folder = kernel_builder::work_dir().join("scratch");
    fs::create_dir_all(&folder)?;
    Ok(tempfile::Builder::new().prefix("lab-").tempdir_in(folder)?)
}

/// The command to run, or rustc's complaint about the answer.
fn kernel_judge(lab: &Lab, file: &Path, scratch: &Path) -> Result<Result<Command, String>> {
    let Built { optimised, checking, sources } = match Built::in_course(file) {
        Ok(built) => built,
        Err(error) => match error.downcast_ref() {
            Some(kernel_builder::Error::Compile(message)) => return Ok(Err(message.clone())),
            _ => return Err(error),
        },
    };
    let submission = Submission {
        name: lab.name.clone(),
        ptx: optimised,
        checking_ptx: checking,
        sources,
        solution_ptx: built::solutions()?.ptx(&lab.solution_path(), Flavour::Optimised)?.text,
    };
    let path = scratch.join("submission.json");
    fs::write(&path, serde_json::to_vec(&submission)?)?;
    let mut judge = Command::new(program::for_kernel_lab(lab)?);
    judge.arg(path);
    Ok(Ok(judge))
}
