//! Asking Cargo to build part of the course, and learning where it put the results.

use crate::root;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Debug, Clone)]
pub struct Artifact {
    pub name: String,
    /// The name of the folder that holds its package.
    pub package: String,
    /// `lib`, `bin`, `test`, `bench` and so on.
    pub kind: String,
    /// Whether it was built to run under the test harness.
    pub is_test: bool,
    pub path: PathBuf,
    pub is_executable: bool,
    /// Whether it was there already.
    pub is_fresh: bool,
}

/// A Cargo command in the course's workspace.
pub fn command() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // These describe the package that Cargo is running, and would make it rebuild others.
    let inherited = std::env::vars_os().map(|(name, _)| name);
    for name in inherited.filter(|name| {
        ["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]
            .iter()
            .any(|p| name.to_string_lossy().starts_with(p))
    }) {
        cargo.env_remove(name);
    }
    cargo.current_dir(root());
    cargo
}

/// Runs `cargo build` with these arguments.
pub fn build(arguments: &[impl AsRef<OsStr>]) -> Result<Vec<Artifact>> {
    let mut cargo = command();
    cargo.args(["build", "--quiet", "--message-format=json-render-diagnostics"]).args(arguments);
    let output = cargo.output().context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "the course's own code does not build:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let artifact = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        let executable = message["executable"].as_str();
        let manifest = Path::new(message["manifest_path"].as_str()?);
        Some(Artifact {
            package: manifest.parent()?.file_name()?.to_string_lossy().into_owned(),
            name: message["target"]["name"].as_str()?.to_owned(),
            kind: message["target"]["kind"][0].as_str()?.to_owned(),
            is_test: message["profile"]["test"].as_bool()?,
            path: executable.or(message["filenames"][0].as_str())?.into(),
            is_executable: executable.is_some(),
            is_fresh: message["fresh"].as_bool()?,
        })
    };
    Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(artifact).collect())
}

/// Builds a package that has one program, and gives that program's path.
pub fn program(package: &str, features: Option<&str>) -> Result<PathBuf> {
    let mut arguments = vec![format!("--package={package}")];
    arguments.extend(features.map(|features| format!("--features={features}")));
    let mut built = build(&arguments)?.into_iter();
    let program = built.find(|it| it.is_executable && it.package == package);
    Ok(program.with_context(|| format!("cargo built no program for `{package}`"))?.path)
}

/// The packages in one of the course's folders, such as `chapters`, in order.
pub fn packages_in(folder: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in root().join(folder).read_dir().with_context(|| format!("cannot read {folder}"))? {
        let entry = entry?;
        if entry.path().join("Cargo.toml").is_file() {
            names.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    names.sort();
    Ok(names)
}
