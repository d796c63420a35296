//! `cargo lab` and its checker. Tests that compile a lab are ignored without the kernel tools.

mod answers;
mod command;
mod libraries;
mod projects;
mod released;
mod tutor;
mod unruly;
mod updating;

use anyhow::Result;
use kernel_tests::{built, kernel_file, need_tools};
use std::process::ExitCode;
use testing::{Suite, expect_text};

fn main() -> Result<ExitCode> {
    let mut suite = Suite::default();
    command::add(&mut suite);
    tutor::add(&mut suite);
    updating::add(&mut suite);
    libraries::add(&mut suite);
    unruly::add(&mut suite);
    projects::add(&mut suite)?;
    answers::add(&mut suite)?;
    released::add(&mut suite)?;
    Ok(suite.run())
}
