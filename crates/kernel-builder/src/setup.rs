//! Installing the kernel tools. Only commands call this: a build script installs nothing.

use crate::error::{Error, Result};
use crate::paths;
use crate::process::run;
use crate::runtime::{self, Runtime};
use crate::tools::{LLVM_MAJOR, RUST_VERSION, Rust, Tools, chosen_dir, install_dir};
use std::process::Command;

/// Whether a kernel can be compiled now, with nothing left to install or prepare.
pub fn is_done() -> bool {
    Tools::find().is_ok() && runtime::is_built()
}

/// Installs what is missing and builds the device libraries, telling `say` about each slow step.
pub fn ensure(say: impl Fn(&str)) -> Result<Tools> {
    Rust::find()?;
    let tools = match Tools::find() {
        Ok(tools) => tools,
        Err(_) => {
            let _lock = paths::lock(&paths::work_dir())?;
            Tools::find().or_else(|_| install(&say))?
        }
    };
    if !runtime::is_built() {
        say(
            "Building Rust's core library and cuda_std for the GPU. This takes about a minute, once.",
        );
    }
    Runtime::get(&tools)?;
    Ok(tools)
}

fn install(say: &impl Fn(&str)) -> Result<Tools> {
    say("Installing the kernel tools: Rust's library source and LLVM.");
    let mut attempts = String::new();
    for mut installer in installers() {
        let name = installer.get_program().to_string_lossy().into_owned();
        match run(&mut installer).and_then(|_| Tools::find()) {
            Ok(tools) => {
                say(&format!("Installed them with {name}."));
                return Ok(tools);
            }
            Err(error) => {
                let text = error.to_string();
                let reason = text.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
                attempts += &format!("  {name}: {}\n", reason.trim());
            }
        }
    }
    Err(Error::Setup(format!(
        "{attempts}Check your network, or install rustup (https://rustup.rs) or micromamba \
         (https://mamba.readthedocs.io), then run `cargo lab setup` again."
    )))
}

/// rustup first, then conda-forge through whichever client there is.
fn installers() -> Vec<Command> {
    let mut installers = Vec::new();
    if chosen_dir().is_none() {
        let mut rustup = Command::new("rustup");
        rustup.args(["component", "add", "--toolchain", RUST_VERSION, "rust-src", "llvm-tools"]);
        installers.push(rustup);
    }
    for client in ["micromamba", "mamba", "conda"] {
        let mut conda = Command::new(client);
        conda.args([
            "create",
            "--yes",
            "--quiet",
            "--override-channels",
            "--channel",
            "conda-forge",
        ]);
        conda.arg("--prefix").arg(install_dir());
        conda.args([format!("rust-src={RUST_VERSION}"), format!("llvm-tools={LLVM_MAJOR}.1.2")]);
        installers.push(conda);
    }
    installers
}
