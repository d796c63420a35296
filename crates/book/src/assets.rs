//! What pages load: the scripts, the simulator as WebAssembly, and the explorers' kernels.
//!
//! They go in `src/built/`, which Git ignores and mdBook copies into the book.

use crate::scenes;
use crate::transcripts::files;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const TARGET: &str = "wasm32-unknown-unknown";

/// Leaves a file alone if it is right already, so that whatever watches `src/` does not go round.
pub fn put(root: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = root.join("src/built").join(name);
    if !fs::read(&path).is_ok_and(|old| old == bytes) {
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn scripts(root: &Path) -> Result<()> {
    let folder = root.join("web/modules");
    for path in files(&folder).unwrap_or_default() {
        put(root, &path.strip_prefix(&folder)?.to_string_lossy(), &fs::read(&path)?)?;
    }
    Ok(())
}

/// This needs the kernel tools, and installs them if it can.
pub fn explorer(root: &Path) -> Result<()> {
    let tools = lab::ensure_tools()?;
    let folder = kernel_builder::work_dir().join("wasm");
    let wasm = folder.join(TARGET).join("wasm/explorer.wasm");
    if !wasm.exists() {
        eprintln!("Building the simulator for the browser. This takes about two minutes, once.");
    }
    let mut cargo = tools.cargo_into(root, &folder);
    cargo.args(["rustc", "--quiet", "--package=explorer", "--crate-type=cdylib", "--profile=wasm"]);
    cargo.args(["--target", TARGET, "-Zbuild-std=std,panic_abort"]);
    let output = cargo.output().context("cannot run cargo")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    put(root, "explorer.wasm", &fs::read(&wasm)?)?;

    let variants = scenes::all(root)?.into_values().flat_map(|scene| scene.variants);
    for module in variants.map(|variant| variant.module).collect::<BTreeSet<_>>() {
        let built = lab::Built::in_course(Path::new(&format!("kernels/device/{module}.rs")))?;
        let code = explorer::Code {
            ptx: built.optimised,
            checking: built.checking,
            sources: built.sources,
        };
        put(root, &format!("{module}.json"), &serde_json::to_vec(&code)?)?;
    }
    Ok(())
}
