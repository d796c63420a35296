//! Which libraries a lab names, and building those alone.

use crate::{cargo, root};
use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// Every judge has these, since `judge` itself needs the other three.
pub const ALWAYS: [&str; 4] = ["anyhow", "course", "gpu", "judge"];

/// The package for a file that holds kernels too, and those of its dependencies that it may name.
const PROJECT: &str = "project";
const WITH_PROJECT: [&str; 3] = ["bytemuck", "cuda_std", "kernel-support"];

/// Each crate's name, and its built library.
pub type Externs = BTreeMap<String, PathBuf>;

/// The packages that are built only for a lab that names them. A chapter is one of them because
/// released labs took their libraries from there.
pub fn on_request() -> Result<Vec<String>> {
    let mut chapters = cargo::packages_in("chapters")?;
    chapters.retain(|name| root().join("chapters").join(name).join("src/lib.rs").is_file());
    Ok([vec!["kernels".into(), "ops".into()], cargo::packages_in("libraries")?, chapters].concat())
}

/// The arguments that have Cargo build a judge's libraries, with these `packages`.
pub fn cargo_arguments(packages: &[String]) -> Vec<String> {
    let all = packages.iter().map(String::as_str).chain(["judge"]);
    all.map(|package| format!("--package={package}")).chain(["--lib".into()]).collect()
}

/// What some Rust files ask for.
#[derive(Default, Hash)]
pub struct Needs {
    /// The text of those files, and of the modules that they declare.
    sources: BTreeMap<PathBuf, String>,
    /// Each word in them that may be a crate's name.
    words: BTreeSet<String>,
}

impl Needs {
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut needs = Self::default();
        files.into_iter().for_each(|file| needs.add(&file));
        needs
    }

    /// A file that cannot be read or split into tokens is left for rustc to complain of.
    fn add(&mut self, file: &Path) {
        let (Ok(file), Ok(text)) = (file.canonicalize(), plain_text::read(file)) else { return };
        let tokens = flatten(text.parse().unwrap_or_default());
        if self.sources.insert(file.clone(), text).is_some() {
            return;
        }
        let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
        for at in 0..tokens.len() {
            match (&tokens[..at], &tokens[at..]) {
                ([.., "std" | "core", ":", ":"], _) => {}
                (_, [word, ":", ":", ..] | ["use" | "crate", word, "as" | ";", ..]) => {
                    self.words.insert(word.to_string());
                }
                (_, ["#", "path", "=", path, ..]) => {
                    self.add(&file.with_file_name(path.trim_matches('"')));
                }
                (_, ["mod", name, ";", ..]) => {
                    self.add(&file.with_file_name(format!("{name}.rs")));
                    self.add(&file.with_file_name(name).join("mod.rs"));
                }
                _ => {}
            }
        }
    }

    /// Those of [`on_request`] that are named.
    pub fn packages(&self) -> Result<Vec<String>> {
        let mut packages = on_request()?;
        packages.retain(|package| self.words.contains(&crate_name(package)));
        Ok(packages)
    }

    /// Cargo is asked for each set of packages once in a process.
    pub fn build(&self) -> Result<Externs> {
        static BUILT: Mutex<BTreeMap<Vec<String>, Externs>> = Mutex::new(BTreeMap::new());
        let mut packages = self.packages()?;
        let has_kernels = self.words.contains(PROJECT);
        packages.extend(has_kernels.then(|| PROJECT.into()));
        let mut built = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(externs) = built.get(&packages) {
            return Ok(externs.clone());
        }
        let artifacts = cargo::build(&cargo_arguments(&packages))?;
        let mut externs = Externs::new();
        let more = WITH_PROJECT.into_iter().filter(|_| has_kernels);
        for name in packages.iter().map(String::as_str).chain(ALWAYS).chain(more).map(crate_name) {
            let found = artifacts.iter().find(|artifact| artifact.name == name);
            let path = found.with_context(|| format!("cargo built no `{name}`"))?.path.clone();
            externs.insert(name, path);
        }
        built.insert(packages, externs.clone());
        Ok(externs)
    }
}

fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

/// The tokens in order, without their brackets.
fn flatten(tokens: TokenStream) -> Vec<String> {
    let words = |tree| match tree {
        TokenTree::Group(group) => flatten(group.stream()),
        other => vec![other.to_string()],
    };
    tokens.into_iter().flat_map(words).collect()
}
