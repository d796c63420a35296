//! What a kernel crate is made of, as `cargo metadata` tells it before anything is patched.

use super::{Workspace, plain_error};
use crate::error::{Error, Result};
use crate::process::run;
use crate::runtime::TARGET;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The course's own crates. A finding does not point into them, though they come by path.
const LIBRARIES: [&str; 4] = ["kernel-abi", "kernel-macros", "kernel-std", "kernel-support"];

pub(super) struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    /// A registry or a repository; `None` if it comes by path.
    pub source: Option<String>,
    pub folder: PathBuf,
    pub features: Vec<String>,
    /// Its library's first file.
    pub library: PathBuf,
    /// The names of the packages from the kernel crate to this one.
    pub chain: Vec<String>,
}

impl Package {
    /// Whether the reader wrote it.
    pub fn is_own(&self) -> bool {
        self.source.is_none() && !LIBRARIES.contains(&self.name.as_str())
    }
}

/// The kernel crate, and then all that it needs on the device.
pub(super) fn survey(workspace: &Workspace) -> Result<Vec<Package>> {
    let mut cargo = workspace.cargo("metadata", &workspace.surveyed_lock()?);
    cargo.args(["--format-version=1", "--all-features", "--filter-platform", TARGET]);
    let metadata: Value =
        serde_json::from_str(&run(&mut cargo).map_err(plain_error)?).unwrap_or_default();
    let find = |list: &'_ Value, id: &str| {
        items(list).find(|item| item["id"] == id).cloned().unwrap_or_default()
    };
    let Some(first) = metadata["resolve"]["root"].as_str() else {
        return Err(Error::Compile(format!(
            "error: {} is a workspace, and not a crate\n  = help: name the folder of its crate of kernels",
            workspace.manifest.display()
        )));
    };

    let mut packages: Vec<Package> = Vec::new();
    let mut pending = std::collections::VecDeque::from([(first.to_owned(), Vec::new())]);
    while let Some((id, chain)) = pending.pop_front() {
        let (about, node) =
            (find(&metadata["packages"], &id), find(&metadata["resolve"]["nodes"], &id));
        let Some(library) = items(&about["targets"]).find(|target| is_library(target)) else {
            continue;
        };
        if packages.iter().any(|package| package.id == id) {
            continue;
        }
        let chain = [chain, vec![text(&about["name"])]].concat();
        for dependency in items(&node["deps"]) {
            // A build script's and a test's dependencies have a kind, and are the host's business.
            if items(&dependency["dep_kinds"]).any(|kind| kind["kind"].is_null()) {
                pending.push_back((text(&dependency["pkg"]), chain.clone()));
            }
        }
        let manifest = text(&about["manifest_path"]);
        packages.push(Package {
            name: text(&about["name"]),
            version: text(&about["version"]),
            source: about["source"].as_str().map(String::from),
            folder: Path::new(&manifest).parent().map(Path::to_owned).unwrap_or_default(),
            features: items(&node["features"]).map(text).collect(),
            library: text(&library["src_path"]).into(),
            id,
            chain,
        });
    }
    if packages.is_empty() {
        return Err(Error::Compile(format!(
            "error: the crate in {} has no library\n  = help: a kernel crate keeps its kernels in src/lib.rs",
            workspace.manifest.display()
        )));
    }
    Ok(packages)
}

/// A macro's library does not count, since it runs on the host.
fn is_library(target: &Value) -> bool {
    items(&target["kind"]).any(|kind| text(kind).ends_with("lib"))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
