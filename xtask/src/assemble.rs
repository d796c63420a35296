//! `cargo xtask assemble`: NVIDIA's `ptxas` on the committed PTX, as each card's driver would get it.

use anyhow::{Context, Result, ensure};
use gpu::Multiprocessor;
use rayon::prelude::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each architecture, with its number and a card whose multiprocessors hold as many threads and blocks.
const CARDS: [(&str, u32, Multiprocessor); 4] = [
    ("sm_75", 75, Multiprocessor::T4),
    ("sm_86", 86, Multiprocessor::RTX_3090),
    ("sm_90a", 90, Multiprocessor::H100),
    ("sm_120", 120, Multiprocessor::RTX_4090),
];

/// Any kernel that prints makes calls through pointers. `gpu` gives such a kernel a larger stack.
const EXPECTED_WARNING: &str = "cannot be statically determined";

/// Fails on any error or warning.
pub fn all(ptxas: &Path) -> Result<()> {
    let mut modules = Vec::new();
    for folder in ["kernels/ptx", "solutions/ptx"] {
        for entry in fs::read_dir(lab::root().join(folder))? {
            modules.push(entry?.path());
        }
    }
    modules.retain(|path| path.extension().is_some_and(|extension| extension == "ptx"));
    let assemble = |path: &PathBuf| module(ptxas, path).with_context(|| path.display().to_string());
    let times: usize = modules.par_iter().map(assemble).sum::<Result<_>>()?;
    println!("{} modules were assembled {times} times in all.", modules.len());
    Ok(())
}

/// Assembles a module for each card that can run it, and says how many those are.
fn module(ptxas: &Path, path: &Path) -> Result<usize> {
    let ptx = fs::read_to_string(path)?;
    let target = ptx.lines().find_map(|line| line.strip_prefix(".target ")).context("no target")?;
    // A name that ends in a letter is for that architecture alone.
    let oldest: Option<u32> = target.trim_start_matches("sm_").parse().ok();
    let scratch = lab::checker::scratch_dir()?;
    let (fitted, output) = (scratch.path().join("module.ptx"), scratch.path().join("module.cubin"));
    let mut times = 0;
    for (architecture, number, card) in CARDS {
        if architecture != target && oldest.is_none_or(|oldest| number < oldest) {
            continue;
        }
        fs::write(&fitted, &*gpu::fit_launch_bounds(&ptx, &card))?;
        let mut command = Command::new(ptxas);
        command.args(["-arch", architecture, "-o"]).args([&output, &fitted]);
        let ran = command.output().with_context(|| format!("cannot run {}", ptxas.display()))?;
        let said = String::from_utf8_lossy(&ran.stderr);
        let mut warnings = said.lines().filter(|line| line.contains("warning"));
        let is_quiet = warnings.all(|line| line.contains(EXPECTED_WARNING));
        ensure!(ran.status.success() && is_quiet, "for {architecture}, {}:\n{said}", ran.status);
        times += 1;
    }
    ensure!(times > 0, "no card here can run {target}");
    Ok(times)
}
