//! The compiler and the simulator together. Without the kernel tools these report themselves ignored.

extern crate alloc;

mod corpus;
mod counters;
mod findings;
mod tensor;
mod toolchain;

use anyhow::{Context, Result, ensure};
use gpu::{Device, LaunchConfig};
use kernel_tests::{built, kernel_file, need_tools};
use lab::Built;
use lab::run::Ran;
use std::process::ExitCode;
use testing::{Suite, expect_text};

fn main() -> Result<ExitCode> {
    let mut suite = Suite::default();
    toolchain::add(&mut suite);
    findings::add(&mut suite);
    corpus::add(&mut suite);
    counters::add(&mut suite)?;
    tensor::add(&mut suite);
    Ok(suite.run())
}

/// `launch` is a kernel, a grid, a block and the arguments, as `cargo lab run` takes them.
/// The block may end in `+BYTES` of dynamic shared memory.
fn run(device: &Device, built: &Built, launch: &str) -> Result<Ran> {
    let words: Vec<String> = launch.split(' ').map(String::from).collect();
    let (block, shared) = words[2].split_once('+').unwrap_or((&words[2], "0"));
    let dim = lab::run::parse_dim;
    let config = LaunchConfig::new(dim(&words[1])?, dim(block)?).with_shared_mem(shared.parse()?);
    lab::run::execute(device, built, &words[0], config, &words[3..], 2_000_000, false)
}

/// Checks that a launch has no findings, and that it leaves `name = 1 2 3`.
fn expect_result(device: &Device, file: &str, launch: &str, expected: &str) -> Result<()> {
    let ran = run(device, &built(file)?, launch)?;
    ensure!(ran.findings.is_empty(), "false alarm: {:#?}", ran.findings);
    let (name, values) = expected.split_once(" = ").context("write `name = values`")?;
    let (_, array) =
        ran.buffers.iter().find(|(found, _)| found == name).context("no such buffer")?;
    let actual =
        array.elements().map(|text| text.unwrap_or("_".into())).collect::<Vec<_>>().join(" ");
    ensure!(actual == values, "{name} should be {values}, but is {actual}");
    Ok(())
}
