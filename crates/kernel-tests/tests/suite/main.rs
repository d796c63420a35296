//! The compiler and the simulator together. Without the kernel tools these report themselves ignored.

extern crate alloc;

mod corpus;
mod counters;
mod crates;
mod findings;
mod halves;
mod hopper;
mod not_finite;
mod protocols;
mod recorded;
mod refused;
mod safe;
mod special;
mod tensor;
mod toolchain;
mod types;
mod warps;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use gpu::{Arg, Code, Device, LaunchConfig};
use kernel_builder::{KernelBuilder, Ptx};
use kernel_tests::{built, kernel_file, need_tools};
use lab::Built;
use lab::run::Ran;
use std::process::ExitCode;
use testing::{Ignored, Suite, expect_text};

fn main() -> Result<ExitCode> {
    let mut suite = Suite::default();
    toolchain::add(&mut suite);
    findings::add(&mut suite);
    protocols::add(&mut suite);
    not_finite::add(&mut suite);
    corpus::add(&mut suite);
    counters::add(&mut suite)?;
    tensor::add(&mut suite);
    recorded::add(&mut suite);
    hopper::add(&mut suite);
    refused::add(&mut suite);
    safe::add(&mut suite);
    crates::add(&mut suite);
    types::add(&mut suite);
    halves::add(&mut suite);
    warps::add(&mut suite);
    special::add(&mut suite);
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

/// Launches a kernel that takes a slice, and writes one `O` for each of its elements.
fn map<I: Pod, O: Pod>(device: &Device, ptx: &str, kernel: &str, input: &[I]) -> Result<Vec<O>> {
    let (stream, module) = (device.default_stream(), device.load_module(&Code::from_ptx(ptx))?);
    let block = input.len().min(256);
    let config = LaunchConfig::new(input.len().div_ceil(block) as u32, block as u32);
    let (output, input) = (stream.alloc::<O>(input.len())?, stream.clone_htod(input)?);
    // SAFETY: the caller has named the kernel's types.
    unsafe {
        stream.launch(&module, kernel, config, &[Arg::slice(&input), Arg::pointer(&output)])?
    };
    Ok(stream.clone_dtoh(&output)?)
}

/// Makes a test report itself ignored on a card that is too old for `file`.
fn need_a_card_for(device: &Device, file: &str) -> Result<()> {
    let wanted = file.strip_prefix("sm_").map_or(Ok(7), |rest| rest[..1].parse())?;
    let is_too_old = !device.is_simulator() && device.properties().compute_capability < (wanted, 0);
    let is_too_new = file.starts_with("sm_90a") && device.properties().compute_capability > (9, 0);
    ensure!(!is_too_old && !is_too_new, Ignored(format!("needs compute capability {wanted}.0")));
    Ok(())
}

/// The optimised PTX of one kernel.
fn entry(file: &str, kernel: &str) -> Result<String> {
    let ptx = built(file)?.optimised;
    let (_, rest) = ptx.split_once(&format!(".entry {kernel}(")).context("no such kernel")?;
    Ok(rest.split("\n}").next().unwrap_or(rest).to_owned())
}

/// Builds `source`, with `use cuda_std::*;` before it on line 1, and sees that no file is left beside it.
fn compile(source: &str) -> Result<kernel_builder::Result<Ptx>> {
    need_tools()?;
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("k.rs"), format!("use cuda_std::*;\n{source}"))?;
    let result = KernelBuilder::new(folder.path().join("k.rs")).build();
    ensure!(std::fs::read_dir(folder.path())?.count() == 1, "the build left a file behind");
    Ok(result)
}
