//! Running a file that is a whole program: kernels, host code and `fn main`.

use super::load;
use crate::checker::libraries::Needs;
use crate::checker::program::{compile, embed_kernels};
use crate::checker::{from_the_top, scratch_dir};
use anyhow::{Context, Result, ensure};
use gpu::Choice;
use kernel_builder::{Error, one_file};
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

/// Returns whether the program succeeded. It learns of `device` from `Choice::from_env`.
pub fn run(file: &Path, device: Choice) -> Result<bool> {
    let text = load::text(file)?;
    ensure!(
        one_file::device_half(&text).is_some(),
        "name the kernel to run, with --grid and --block. {} is not a whole program, which has \
         its kernels in a module under `{}`",
        file.display(),
        one_file::MARK
    );
    let file = from_the_top(&std::path::absolute(file)?);
    let scratch = scratch_dir()?;
    let program = scratch.path().join(format!("program{EXE_SUFFIX}"));
    embed_kernels(&file, scratch.path())?.map_err(Error::Compile)?;
    let externs = Needs::of([crate::root().join(&file)]).build()?;
    compile(&file, &externs, &program, false)?.map_err(Error::Compile)?;

    let mut program = Command::new(program);
    match device {
        Choice::Auto => &mut program,
        Choice::Cpu => program.env("COURSE_DEVICE", "cpu"),
        Choice::Device(id) => program.env("COURSE_DEVICE", id.to_string()),
    };
    let status = program.status().context("cannot start the program")?;
    if status.code().is_none() {
        anstream::eprintln!("The program was ended by {status}.");
    }
    Ok(status.success())
}
