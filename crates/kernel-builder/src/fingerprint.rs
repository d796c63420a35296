//! Knowing whether PTX is what a build would give now.
//!
//! That has two halves. Each module's header has a hash of its own sources, and one hash stands for
//! the toolchain. So a change to the toolchain rewrites only the modules whose code it changes.

use crate::builder::Flavour;
use crate::paths::read;
use crate::runtime::SUPPORT;
use crate::tools::RUST_VERSION;
use kernel_abi::header::Header;
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

/// The path and the code of each step that shapes the PTX.
const STEPS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/steps.rs"));

pub(crate) fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(part.as_bytes());
        hasher.update(&[0]);
    }
    format!("{:032x}", hasher.digest128())
}

/// Covers the device's libraries and the builder's steps, but not their comments.
pub(crate) fn of_toolchain() -> String {
    let files = SUPPORT.iter().chain(STEPS).flat_map(|(path, code)| [*path, *code]);
    hash(files.chain([RUST_VERSION]))
}

/// Changes whenever the device's libraries must be built again.
pub(crate) fn of_runtime() -> String {
    let is_recipe =
        |(path, _): &&(&str, &str)| path.contains("/adapt/") || path.ends_with("/runtime.rs");
    let files = SUPPORT.iter().chain(STEPS.iter().filter(is_recipe));
    hash(files.map(|(_, code)| *code).chain([RUST_VERSION, crate::cargo::GLAM]))
}

/// `None` if a source cannot be read.
pub(crate) fn of_sources(root: &Path, sources: &[&str], flavour: Flavour) -> Option<String> {
    let texts: Vec<String> =
        sources.iter().map(|path| read(&root.join(path)).ok()).collect::<Option<_>>()?;
    let flags_and_paths = flavour.flags().iter().chain(sources).copied();
    Some(hash(flags_and_paths.chain(texts.iter().map(String::as_str))))
}

/// Whether the sources under `root` are still those that the module was made from.
pub(crate) fn matches(header: &Header, root: &Path, flavour: Flavour) -> bool {
    let now = of_sources(root, &header.sources, flavour);
    now.is_some() && header.fingerprint == now.as_deref()
}
