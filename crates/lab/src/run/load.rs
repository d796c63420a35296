//! Reading the file that `cargo lab run` is given.

use crate::Built;
use anyhow::{Context, Result, bail, ensure};
use kernel_builder::KernelBuilder;
use simulator::{Interface, limits};
use std::collections::BTreeSet;
use std::path::Path;

const SOURCE_BYTES: u64 = 1 << 20;

fn has_ending(file: &Path, ending: &str) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending))
}

/// The text of a .rs or a .ptx file, or why it will not do.
pub fn text(file: &Path) -> Result<String> {
    let name = file.display();
    let metadata = file.metadata().with_context(|| format!("cannot read {name}"))?;
    ensure!(metadata.is_file(), "{name} is not a file");
    let is_rust = has_ending(file, "rs");
    ensure!(is_rust || has_ending(file, "ptx"), "{name} is neither a .rs file nor a .ptx file");
    let size = metadata.len();
    let limit = if is_rust { SOURCE_BYTES } else { limits::PTX_BYTES as u64 };
    ensure!(size <= limit, "{name} has {size} bytes, and the limit is {limit}");
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]),
        "{name} is saved as UTF-16; save it as UTF-8"
    );
    if is_rust && let Err(error) = std::str::from_utf8(&bytes) {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
        bail!("line {line} of {name} is not UTF-8, which Rust source must be; save it as UTF-8");
    }
    Ok(plain_text::lossy(&bytes))
}

/// The CUDA C++ files that the PTX's line information names, where it says they are or else beside it.
fn cuda_sources(file: &Path, ptx: &str) -> Vec<(String, String)> {
    let named = Interface::parse(ptx).map(|interface| interface.files).unwrap_or_default();
    let read = |path: String| {
        let beside = file.with_file_name(path.rsplit(['/', '\\']).next()?);
        let is_source = |found: &&Path| {
            ["cu", "cuh"].iter().any(|ending| has_ending(found, ending))
                && found
                    .metadata()
                    .is_ok_and(|about| about.is_file() && about.len() <= SOURCE_BYTES)
        };
        let bytes = std::fs::read([Path::new(&path), &beside].into_iter().find(is_source)?).ok()?;
        Some((path, plain_text::lossy(&bytes).replace('\r', "\n")))
    };
    named.into_values().collect::<BTreeSet<_>>().into_iter().filter_map(read).collect()
}

pub fn kernels(file: &Path) -> Result<Built> {
    let name = file.display();
    if file.is_dir() {
        ensure!(
            file.join("Cargo.toml").is_file(),
            "{name} is not a file, and has no Cargo.toml to make it a crate"
        );
        return Built::from(KernelBuilder::new(file).colour(true));
    }
    let text = text(file)?;
    if has_ending(file, "ptx") {
        let ptx = text.replace('\r', "\n");
        let mut sources = cuda_sources(file, &ptx);
        sources.insert(0, (simulator::Location::PTX.into(), ptx.clone()));
        return Ok(Built { sources, optimised: ptx, checking: None, root: Default::default() });
    }
    // The builder counts paths from the file's own folder, so rustc's messages get the rest here.
    Built::from(KernelBuilder::new(file).colour(true)).map_err(|error| match error.downcast() {
        Ok(kernel_builder::Error::Compile(message)) => {
            let short = file.file_name().unwrap_or_default().to_string_lossy();
            kernel_builder::Error::Compile(
                message.replace(&format!("{short}:"), &format!("{name}:")),
            )
            .into()
        }
        Ok(other) => other.into(),
        Err(other) => other,
    })
}
