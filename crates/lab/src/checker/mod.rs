//! The one checker. It builds a single lab, and runs it in a process of its own with a time limit,
//! so that whatever the lab does is that lab's verdict and no other's.

pub mod libraries;
mod process;
pub(crate) mod program;

use crate::catalog::{Lab, LabKind};
use crate::{Built, built, files, par, root};
use anyhow::{Result, anyhow};
use judge::{Aim, Measure, Order, Report, Submission};
use kernel_builder::Flavour;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A result, or what to tell the reader about their answer. An error around it is the course's trouble.
pub type Judged<T> = Result<Result<T, String>>;

#[derive(Debug, Clone)]
pub enum Verdict {
    NotStarted,
    Passed(Pass),
    Failed(String),
}

#[derive(Debug, Clone)]
pub struct Pass {
    /// How many of the lab's grades it has earned.
    pub grades: usize,
    /// Its counters beside the solution's, its grade, and whatever the judge noted.
    pub summary: String,
}

impl Verdict {
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Passed(_))
    }
}

/// Checks the reader's attempt. An error is the course's trouble, not the lab's.
pub fn check(lab: &Lab) -> Result<Verdict> {
    check_saving(lab, None)
}

/// The same. If the attempt fails on a case, that is saved in `failed_case`.
pub(crate) fn check_saving(lab: &Lab, failed_case: Option<&Path>) -> Result<Verdict> {
    let (file, path) = (lab.exercise_file(), lab.exercise_path());
    if !file.exists() {
        let name = &lab.name;
        Ok(Verdict::Failed(format!("{path} is missing; `cargo lab reset {name}` puts it back")))
    } else if !lab.is_started()? {
        Ok(Verdict::NotStarted)
    } else if std::str::from_utf8(&fs::read(&file)?).is_err() {
        Ok(Verdict::Failed(format!("{path} is not UTF-8; choose that encoding when you save it")))
    } else {
        judge_attempt(lab, failed_case)
    }
}

/// Judges the reader's file as it is, started or not.
pub(crate) fn judge_attempt(lab: &Lab, failed_case: Option<&Path>) -> Result<Verdict> {
    let mut pictures = None;
    if lab.picture.is_some() {
        let folder = files::own_folder()?.join(files::PICTURES);
        fs::create_dir_all(&folder)?;
        pictures = Some(from_the_top(&folder));
    }
    let order = Order { pictures, failed_case: failed_case.map(Into::into), ..Order::default() };
    judge_file(lab, &from_the_top(&lab.exercise_file()), order, TIME_LIMIT)
}

/// A path as short as it can be for a judge, which runs at the top of the course.
pub(crate) fn from_the_top(path: &Path) -> PathBuf {
    path.strip_prefix(root()).unwrap_or(path).to_owned()
}

/// Builds what the lab's check needs, so that the first save is not kept waiting.
pub fn prepare(lab: &Lab) -> Result<()> {
    par_of(lab)?;
    program::needs(lab, Some(&lab.exercise_file())).build().map(drop)
}

/// Checks any file, given by its path from the top of the course, as an answer to `lab`.
pub fn check_file(lab: &Lab, file: &Path, time_limit: Duration) -> Result<Verdict> {
    judge_file(lab, file, Order::default(), time_limit)
}

fn judge_file(lab: &Lab, file: &Path, order: Order, time_limit: Duration) -> Result<Verdict> {
    let par = par_of(lab)?;
    let order = Order { par: par.clone(), ..order };
    Ok(match run_judge(lab, file, order, time_limit)? {
        Ok(report) => Verdict::Passed(par::compare(lab, &report, &par)?),
        Err(reason) => Verdict::Failed(reason),
    })
}

/// The solution's measure of each case. It is kept until the solution, the check or a library changes.
pub fn par_of(lab: &Lab) -> Result<Vec<Measure>> {
    let solution = PathBuf::from(lab.solution_path());
    let needs = program::needs(lab, Some(&solution));
    let kept = program::kept(&format!("{}-par", lab.name), &needs, ".json", |path| {
        let order = Order { aim: Aim::Count, ..Order::default() };
        let report = run_judge(lab, &solution, order, TIME_LIMIT)?
            .map_err(|reason| anyhow!("{} does not pass:\n{reason}", lab.solution_path()))?;
        Ok(fs::write(path, serde_json::to_vec(&report.cases)?)?)
    })?;
    Ok(serde_json::from_slice(&fs::read(kept)?)?)
}

/// Builds the answer in `file`, and has a judge carry out the `order` on it.
pub(crate) fn run_judge(
    lab: &Lab,
    file: &Path,
    mut order: Order,
    time_limit: Duration,
) -> Judged<Report> {
    let scratch = scratch_dir()?;
    let is_optimised = order.aim == Aim::Time;
    let judge = match lab.kind {
        LabKind::Kernel => {
            match Built::or_complaint(file)? {
                Ok(built) => order.submission = Some(submission(lab, built)?),
                Err(complaint) => return Ok(Err(complaint)),
            }
            Ok(program::for_kernel_lab(lab, is_optimised)?)
        }
        LabKind::Host => program::around_answer(lab, file, scratch.path(), is_optimised)?,
        LabKind::Project => {
            order.is_project = true;
            match program::embed_kernels(file, scratch.path())? {
                Ok(()) => program::around_answer(lab, file, scratch.path(), is_optimised)?,
                Err(complaint) => Err(complaint),
            }
        }
    };
    match judge {
        Ok(judge) => process::run(&judge, order, scratch.path(), time_limit),
        Err(complaint) => Ok(Err(complaint)),
    }
}

/// A folder under `target/` that is removed when it is dropped.
pub fn scratch_dir() -> Result<tempfile::TempDir> {
    let folder = kernel_builder::work_dir().join("scratch");
    fs::create_dir_all(&folder)?;
    Ok(tempfile::Builder::new().prefix("lab-").tempdir_in(folder)?)
}

fn submission(lab: &Lab, built: Built) -> Result<Submission> {
    Ok(Submission {
        name: lab.name.clone(),
        ptx: built.optimised,
        checking_ptx: built.checking,
        sources: built.sources,
        solution_ptx: built::solutions()?.ptx(&lab.solution_path(), Flavour::Optimised)?.text,
    })
}
