//! Tests that compile kernels. Without the kernel tools they report themselves ignored.

extern crate alloc;

mod answers;
mod command;
mod corpus;
mod counters;
mod findings;
mod released;
mod tensor;
mod toolchain;
mod tutor;
mod updating;

use anyhow::{Context, Result, ensure};
use course::testing::{Ignored, Suite, expect_text};
use gpu::{Device, LaunchConfig};
use kernel_builder::{Flavour, KernelBuilder};
use lab::Built;
use lab::run::Ran;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

fn main() -> Result<ExitCode> {
    let mut suite = Suite::default();
    toolchain::add(&mut suite);
    findings::add(&mut suite);
    corpus::add(&mut suite);
    counters::add(&mut suite)?;
    tensor::add(&mut suite);
    command::add(&mut suite);
    tutor::add(&mut suite);
    updating::add(&mut suite);
    answers::add(&mut suite)?;
    released::add(&mut suite)?;
    Ok(suite.run())
}

fn need_tools() -> Result<()> {
    if kernel_builder::setup::is_done() {
        Ok(())
    } else {
        Err(Ignored("needs the kernel tools: cargo lab setup".into()).into())
    }
}

fn kernel_file(name: &str) -> PathBuf {
    lab::root().join("crates/lab/tests/kernels").join(name)
}

/// One of the files in `tests/kernels`. A packed test finds it already built.
fn built(name: &str) -> Result<Built> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (builder, _turn) = (KernelBuilder::new(kernel_file(name)), ONE_AT_A_TIME.lock());
    if builder.clone().flavour(Flavour::Checking).cached()?.is_none() {
        need_tools()?;
    }
    Built::from(builder)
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
