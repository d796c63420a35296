//! What the checks in `solutions/checks/` share, and the `main` of the program that runs one.
//!
//! Every lab needs this crate, so it depends on no kernel and no library.

mod answer;
mod expect;
mod inputs;
pub mod technique;

pub use answer::{Answer, Case};
pub use bytemuck;
pub use expect::{expect_copies, expect_values, on_the_device};
pub use inputs::{SHAPES, SIZES, random, random_bytes, random_whole};
pub use testing::checked_simulator;

use anyhow::{Context, Result};
use gpu::{Code, Device};
use serde::{Deserialize, Serialize};
use std::process::ExitCode;

/// The last line of a judge that is satisfied. An exit status alone could be the lab's own.
pub const PASSED: &str = "[all cases passed]";

/// An answer to a kernel lab, as the checker hands it to a judge.
#[derive(Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    pub ptx: String,
    pub checking_ptx: Option<String>,
    pub sources: Vec<(String, String)>,
    pub solution_ptx: String,
}

/// Runs `check` on the simulator with its checks on, and then on the GPU if there is one.
pub fn on_each_device(check: impl Fn(&Device) -> Result<()>) -> Result<()> {
    check(&checked_simulator())?;
    match testing::gpu() {
        Ok(gpu) => match check(&gpu) {
            // A reader is not held back by their card: the simulator has judged the answer.
            Err(error) if matches!(error.downcast_ref(), Some(gpu::Error::TooOld(_))) => {
                println!("It was checked on the simulator alone: {error}.");
                Ok(())
            }
            other => other.with_context(|| format!("it passes on the simulator, but not on {gpu}")),
        },
        Err(error) if error.is::<testing::Ignored>() => Ok(()),
        Err(error) => Err(error),
    }
}

/// The `main` of a host lab's judge.
pub fn host_lab(check: impl Fn(&Device) -> Result<()>) -> ExitCode {
    report(on_each_device(check))
}

/// The `main` of a kernel lab's judge, whose argument is a file that holds a [`Submission`].
pub fn kernel_lab(check: fn(&Answer) -> Result<()>) -> ExitCode {
    let run = || {
        let path = std::env::args_os().nth(1).context("to check a lab, run: cargo lab check")?;
        let Submission { name, ptx, checking_ptx, sources, solution_ptx } =
            serde_json::from_slice(&std::fs::read(path)?)?;
        let sources: Vec<_> = sources.iter().map(|(path, text)| (&**path, &**text)).collect();
        let code = Code { ptx: &ptx, checking_ptx: checking_ptx.as_deref(), sources: &sources };
        let solution = Code::from_ptx(&solution_ptx);
        on_each_device(|device| check(&Answer::load(device, &name, &code, &solution)?))
    };
    report(run())
}

fn report(result: Result<()>) -> ExitCode {
    let Err(error) = result else {
        println!("{PASSED}");
        return ExitCode::SUCCESS;
    };
    error.chain().for_each(|cause| println!("{cause}"));
    ExitCode::FAILURE
}
