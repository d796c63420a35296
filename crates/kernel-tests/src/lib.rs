//! Kernels that exist to test the compiler, the simulator and `cargo lab run`.

pub mod recorded;

use anyhow::Result;
use kernel_builder::{Flavour, KernelBuilder};
use lab::Built;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use testing::Ignored;

/// Where they are, from the top of the course.
pub const FOLDER: &str = "crates/kernel-tests/kernels";

/// Without the kernel tools, this makes a test report itself ignored.
pub fn need_tools() -> Result<()> {
    static ARE_READY: LazyLock<bool> = LazyLock::new(kernel_builder::setup::is_done);
    if *ARE_READY {
        Ok(())
    } else {
        Err(Ignored("needs the kernel tools: cargo lab setup".into()).into())
    }
}

pub fn kernel_file(name: &str) -> PathBuf {
    lab::root().join(FOLDER).join(name)
}

/// One of the files in [`FOLDER`]. A packed test finds it already built.
pub fn built(name: &str) -> Result<Built> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (builder, _turn) = (KernelBuilder::new(kernel_file(name)), ONE_AT_A_TIME.lock());
    if builder.clone().flavour(Flavour::Checking).cached()?.is_none() {
        need_tools()?;
    }
    Built::from(builder)
}
