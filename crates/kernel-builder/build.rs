//! Embeds the code that decides what PTX a kernel becomes, so that the builder needs no checkout.

#[path = "src/code.rs"]
mod code;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The crates that are built with a kernel.
const SUPPORT: &[&str] = &[
    "kernel-abi/src",
    "kernel-macros/src",
    "kernel-std/src/warp_additions.rs",
    "kernel-support/src",
];
/// The builder's own steps.
const STEPS: &[&str] = &[
    "kernel-builder/src/adapt",
    "kernel-builder/src/architecture.rs",
    "kernel-builder/src/compile.rs",
    "kernel-builder/src/file.rs",
    "kernel-builder/src/ir",
    "kernel-builder/src/one_file.rs",
    "kernel-builder/src/ptx.rs",
    "kernel-builder/src/runtime.rs",
];

fn main() -> io::Result<()> {
    let crates =
        PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it")).join("..");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    for (name, paths) in [("support.rs", SUPPORT), ("steps.rs", STEPS)] {
        let mut files = Vec::new();
        for path in paths {
            println!("cargo::rerun-if-changed=../{path}");
            collect(&crates, path, &mut files)?;
        }
        files.sort();
        fs::write(out_dir.join(name), format!("&{files:?}"))?;
    }
    Ok(())
}

/// Adds the path and the code of each Rust file at or below `path`.
fn collect(crates: &Path, path: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    let whole = crates.join(path);
    if whole.is_dir() {
        for entry in fs::read_dir(whole)? {
            collect(crates, &format!("{path}/{}", entry?.file_name().display()), files)?;
        }
    } else if path.ends_with(".rs") {
        files.push((path.to_owned(), code::alone(&fs::read_to_string(whole)?)));
    }
    Ok(())
}
