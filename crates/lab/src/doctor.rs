//! `cargo lab doctor`: what is here, what is missing, and the command that mends it.

use crate::committed_kernels;
use anstream::println;
use anyhow::Result;
use course::Table;
use gpu::{Device, DeviceId, SIMULATORS, format_bytes};
use kernel_builder::setup;
use kernel_builder::tools::{Llvm, RUST_VERSION, Rust, find_library};

const SETUP: &str = "cargo lab setup";

#[derive(Default)]
struct Report {
    is_missing_something: bool,
}

impl Report {
    /// `found` describes the thing, or else says why it is not there.
    fn item(&mut self, name: &str, found: std::result::Result<String, String>, remedy: &str) {
        match found {
            Ok(description) => println!("  ok       {name}: {description}"),
            Err(reason) => {
                println!("  missing  {name}: {reason}\n           mend it with: {remedy}");
                self.is_missing_something = true;
            }
        }
    }
}

/// Prints the report, and returns whether every lab can be done. A GPU is not needed for that.
pub fn report() -> Result<bool> {
    let mut report = Report::default();
    println!("To run the chapters");
    let rust = Rust::find();
    let version = rust.as_ref().map(|rust| format!("{RUST_VERSION} for {}", rust.host));
    let first_line = |error: &kernel_builder::Error| {
        error.to_string().lines().next().unwrap_or_default().to_owned()
    };
    report.item(
        "Rust",
        version.map_err(first_line),
        &format!("rustup toolchain install {RUST_VERSION}"),
    );
    committed_ptx(&mut report)?;

    println!("\nTo compile a kernel that you have edited");
    if let Ok(rust) = &rust {
        let not_found = |_| "not found".to_owned();
        report.item(
            "Rust's library source",
            find_library(rust).map(|path| path.display().to_string()).map_err(not_found),
            SETUP,
        );
        report.item(
            "LLVM",
            Llvm::find(rust).map(|llvm| llvm.llc.display().to_string()).map_err(not_found),
            SETUP,
        );
    }
    report.item(
        "core and cuda_std for the GPU",
        if setup::is_done() { Ok("built".into()) } else { Err("not built yet".into()) },
        SETUP,
    );

    println!("\nTo run on a real GPU (optional: the simulator runs everything)");
    gpus();
    Ok(!report.is_missing_something)
}

fn committed_ptx(report: &mut Report) -> Result<()> {
    let mut all = Vec::new();
    for package in committed_kernels()? {
        all.extend(package.status()?);
    }
    let mut edited: Vec<&str> =
        all.iter().filter(|status| !status.is_fresh).map(|status| status.source.as_str()).collect();
    edited.dedup();
    let found = match (edited.join(", "), setup::is_done()) {
        (edited, _) if edited.is_empty() => {
            Ok(format!("all {} files match their sources", all.len()))
        }
        (edited, true) => Ok(format!("the next run compiles {edited}, which changed")),
        (edited, false) => Err(format!("{edited} changed, and must be compiled again")),
    };
    report.item("PTX", found, SETUP);
    Ok(())
}

fn gpus() {
    let driver = match gpu::driver() {
        Ok(driver) => driver,
        Err(reason) => {
            return println!(
                "  none     {reason}\n           with an NVIDIA card, get one from https://www.nvidia.com/drivers"
            );
        }
    };
    println!("  ok       driver: supports {driver}");
    for id in (0..driver.devices).map(DeviceId::Gpu) {
        match Device::open(id) {
            Ok(device) => println!("  ok       {device}"),
            Err(error) => {
                println!("  unusable {}", error.to_string().lines().next().unwrap_or_default())
            }
        }
    }
}

/// `cargo lab devices`: everything that `--device` can name.
pub fn devices() -> Result<bool> {
    let simulators = (0..SIMULATORS).map(|number| Device::open(DeviceId::Sim(number)));
    let mut table =
        Table::new(&["device", "name", "compute capability", "multiprocessors", "memory"]);
    for device in Device::gpus().into_iter().map(Ok).chain(simulators) {
        let device = device?;
        let about = device.properties();
        let ((major, minor), memory) = (about.compute_capability, format_bytes(about.total_memory));
        table.row(&[
            &device.id(),
            &about.name,
            &format!("{major}.{minor}"),
            &about.multiprocessors,
            &memory,
        ]);
    }
    let (chosen, reason) = Device::auto();
    println!("{table}\n\n`auto` means {}, because {reason}.", chosen.id());
    Ok(true)
}
