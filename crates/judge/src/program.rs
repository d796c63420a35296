//! The `main` of a judge, and what passes between it and the checker.

use crate::measure::Measure;
use crate::trial::{Record, Trial};
use crate::{Answer, checked_simulator};
use anyhow::{Context, Result};
use gpu::{Code, Device};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, io};

/// The last line of a judge that is satisfied. An exit status alone could be the lab's own.
pub const PASSED: &str = "[all cases passed]";

/// What the checker asks of a judge, in the file that is its one argument.
#[derive(Default, Serialize, Deserialize)]
pub struct Order {
    pub aim: Aim,
    /// The solution's cases. Without them, nothing is too serial.
    pub par: Vec<Measure>,
    pub with_libraries: bool,
    /// The answer to a kernel lab. Other answers are compiled into their judges.
    pub submission: Option<Submission>,
    /// A project may launch none of the course's kernels.
    pub is_project: bool,
    /// A folder for the reader's pictures.
    pub pictures: Option<PathBuf>,
    /// Where to save the [`FailedCase`](crate::FailedCase), if a page is to step through it.
    pub failed_case: Option<PathBuf>,
    /// Where the [`Report`] goes.
    pub report: PathBuf,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Aim {
    /// On the simulator with its checks on, and then on the GPU if there is one.
    #[default]
    Check,
    /// On the simulator alone.
    Count,
    /// One large case, on the GPU.
    Time,
}

#[derive(Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    pub ptx: String,
    pub checking_ptx: Option<String>,
    pub sources: Vec<(String, String)>,
    pub solution_ptx: String,
}

/// What a judge measured.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub cases: Vec<Measure>,
    /// Each with the library's name.
    pub libraries: Vec<(String, Measure)>,
    pub notes: Vec<String>,
}

impl Report {
    pub(crate) fn note(&mut self, text: String) {
        if !self.notes.contains(&text) {
            self.notes.push(text);
        }
    }
}

/// Runs `check` on the devices that the order's aim calls for.
pub fn on_each_device(order: &Order, check: impl Fn(&Trial) -> Result<()>) -> Result<Report> {
    let pass = |device: &Device| {
        let record = Record { is_on_a_gpu: !device.is_simulator(), ..Record::default() };
        let result = check(&Trial::new(device, order, &record));
        let report = record.report.take();
        match result.err().or(record.missed.take()) {
            None => Ok(report),
            Some(error) => {
                report.notes.iter().for_each(|note| println!("{note}"));
                if let Some(path) = &order.failed_case {
                    record.cases.take().save_the_one_of(&error, path)?;
                }
                Err(error)
            }
        }
    };
    let mut report = match order.aim {
        Aim::Time => return pass(&testing::gpu()?),
        Aim::Count => return pass(&checked_simulator()),
        Aim::Check => pass(&checked_simulator())?,
    };
    let gpu = match testing::gpu() {
        Err(error) if error.is::<testing::Ignored>() => return Ok(report),
        found => found?,
    };
    match pass(&gpu) {
        // A reader is not held back by their card: the simulator has judged the answer.
        Err(error) if matches!(error.downcast_ref(), Some(gpu::Error::TooOld(_))) => {
            report.note(format!("It was checked on the simulator alone: {}.", error.root_cause()));
        }
        other => {
            drop(other.with_context(|| format!("it passes on the simulator, but not on {gpu}"))?)
        }
    }
    Ok(report)
}

/// The `main` of the judge of a host lab or a project.
pub fn host_lab(check: impl Fn(&Trial) -> Result<()>) -> ExitCode {
    carry_out(|order| on_each_device(order, check))
}

/// The `main` of a kernel lab's judge.
pub fn kernel_lab(check: fn(&Answer) -> Result<()>) -> ExitCode {
    carry_out(|order| {
        let Submission { name, ptx, checking_ptx, sources, solution_ptx } =
            order.submission.as_ref().context("the order holds no kernel")?;
        let sources: Vec<_> = sources.iter().map(|(path, text)| (&**path, &**text)).collect();
        let code = Code { ptx, checking_ptx: checking_ptx.as_deref(), sources: &sources };
        let solution = Code::from_ptx(solution_ptx);
        on_each_device(order, |trial| check(&Answer::load(trial, name, &code, &solution)?))
    })
}

fn carry_out(work: impl FnOnce(&Order) -> Result<Report>) -> ExitCode {
    let run = || {
        let path = env::args_os().nth(1).context("to check a lab, run: cargo lab check")?;
        let order: Order = serde_json::from_slice(&fs::read(path)?)?;
        end_with_the_runner();
        anyhow::Ok(fs::write(&order.report, serde_json::to_vec(&work(&order)?)?)?)
    };
    let Err(error) = run() else {
        println!("{PASSED}");
        return ExitCode::SUCCESS;
    };
    error.chain().for_each(|cause| println!("{cause}"));
    ExitCode::FAILURE
}

/// The checker holds the other end of our input, and writes nothing. So that input ends when the
/// checker does, even if it is killed, on every system.
fn end_with_the_runner() {
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1);
    });
}
