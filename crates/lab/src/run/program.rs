//! Running a file that is a whole program: kernels, host code and `fn main`.

use super::load;
use crate::Built;
use crate::checker::libraries::Needs;
use crate::checker::program::{compile, embed_kernels};
use crate::checker::{Judged, from_the_top, scratch_dir};
use anyhow::{Context, Result, ensure};
use gpu::Choice;
use kernel_builder::{Error, one_file};
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

fn build(file: &Path, folder: &Path) -> Judged<PathBuf> {
    let file = from_the_top(&std::path::absolute(file)?);
    let program = folder.join(format!("program{EXE_SUFFIX}"));
    if let Err(complaint) = embed_kernels(&file, folder)? {
        return Ok(Err(complaint));
    }
    let externs = Needs::of([crate::root().join(&file)]).build()?;
    Ok(compile(&file, &externs, &program, false)?.map(|()| program))
}

/// What the compiler has against a file of kernels or a whole program, whose path is from the top of
/// the course. It is an error if the file compiles.
pub fn complaint(file: &Path) -> Result<String> {
    let whole = crate::root().join(file);
    let complaint = match one_file::device_half(&load::text(&whole)?) {
        Some(_) => build(&whole, scratch_dir()?.path())?.err(),
        None => Built::or_complaint(file)?.err(),
    };
    complaint.with_context(|| format!("{} compiles", file.display()))
}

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
    let scratch = scratch_dir()?;
    let program = build(file, scratch.path())?.map_err(Error::Compile)?;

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
