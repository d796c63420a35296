//! The device libraries: `core`, `alloc`, `cuda_std` and `kernel-support`, built once by a nested
//! Cargo. After that a kernel is one call of rustc.

use crate::error::{At, Error, Result};
use crate::paths::{course_root, read, work_dir, write};
use crate::process::run;
use crate::tools::{RUST_VERSION, Tools};
use crate::{adapt, fingerprint};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const TARGET: &str = "nvptx64-nvidia-cuda";

/// The path and the code of each file of `kernel-abi`, `kernel-macros` and `kernel-support`.
pub(crate) const SUPPORT: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// Flags for all device code. rustc must not optimise, because it does not know that a barrier
/// may not be copied into both arms of a branch; `opt` is told so, and optimises later.
pub(crate) const FLAGS: &[&str] = &[
    "-Ctarget-cpu=sm_70",
    "-Copt-level=3",
    "-Cpanic=abort",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Zmir-enable-passes=-JumpThreading",
    "-Zmerge-functions=disabled",
];

/// The crates that a kernel may name.
const EXTERNS: [&str; 5] = ["core", "alloc", "compiler_builtins", "cuda_std", "kernel_support"];

const WORKSPACE: &str = r#"[workspace]
resolver = "3"
members = ["cuda_std"]
exclude = ["fetch"]
[profile.release]
panic = "abort"
"#;

const MACROS: &str = r#"[lib]
proc-macro = true
[dependencies]
kernel-abi = { path = "../kernel-abi" }
proc-macro2 = "1"
quote = "1"
syn = { version = "2", features = ["full"] }
"#;

const SUPPORT_DEPENDENCIES: &str = r#"[dependencies]
kernel-abi = { path = "../kernel-abi" }
kernel-macros = { path = "../kernel-macros" }
libm = "0.2"
"#;

const FETCH: &str = "[workspace]\n[dependencies]\ncuda_std = \"=0.2.2\"\n";

/// The built libraries.
pub(crate) struct Runtime {
    folder: PathBuf,
}

impl Runtime {
    /// Builds the libraries unless they are up to date.
    pub fn get(tools: &Tools) -> Result<Self> {
        let runtime = Self { folder: folder() };
        if !is_built() {
            let _lock = lock()?;
            if !is_built() {
                runtime.build(tools)?;
                write(&folder().join("stamp"), &stamp())?;
            }
        }
        Ok(runtime)
    }

    /// Every function of every library, for `llvm-link` to take what a kernel needs.
    pub fn bitcode(&self) -> PathBuf {
        self.folder.join("runtime.bc")
    }

    /// The arguments that show the libraries to rustc.
    pub fn rustc_arguments(&self) -> Result<Vec<String>> {
        let release = |target: &str| self.folder.join("target").join(target).join("release");
        let search = |target| format!("-Ldependency={}", release(target).join("deps").display());
        let mut arguments = vec![search(TARGET), search("")];
        for line in read(&self.folder.join("externs"))?.lines() {
            let (name, file) = line.split_once('=').unwrap_or_default();
            let path = release(TARGET).join(file);
            // `force` links cuda_std, and the panic handler with it, even where no line names it.
            let options = match name {
                "core" | "compiler_builtins" => "noprelude:",
                "cuda_std" => "force:",
                _ => "",
            };
            arguments.push(format!("--extern={options}{name}={}", path.display()));
        }
        Ok(arguments)
    }

    fn build(&self, tools: &Tools) -> Result<()> {
        let cuda_std = self.write_workspace(tools)?;
        let mut cargo = tools.cargo(&self.folder);
        cargo.args(["build", "--release", "--target", TARGET, "-Zbuild-std=core,alloc"]);
        cargo.args(["--message-format=json-render-diagnostics", "--target-dir", "target"]);
        // A panic names its file, and that must not say where this computer keeps things.
        let packages = cuda_std.parent().unwrap_or(&cuda_std);
        let mut flags = FLAGS.join("\x1f");
        for (folder, name) in [(&*tools.library, "library"), (packages, "packages")] {
            flags += &format!("\x1f--remap-path-prefix={}={name}", folder.display());
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CUDA_ARCH", "700");
        let release = self.folder.join("target").join(TARGET).join("release");

        let (mut externs, mut libraries) = (String::new(), Vec::new());
        for message in
            run(&mut cargo)?.lines().filter_map(|l| serde_json::from_str::<Value>(l).ok())
        {
            let name = message["target"]["name"].as_str().unwrap_or_default();
            for file in
                message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str)
            {
                let Some((_, within)) = file.rsplit_once(TARGET) else { continue };
                if file.ends_with(".rlib") {
                    let within: PathBuf = Path::new(within).iter().skip(2).collect();
                    libraries.push(release.join(&within));
                    if EXTERNS.contains(&name) {
                        externs += &format!("{name}={}\n", within.display());
                    }
                }
            }
        }
        write(&self.folder.join("externs"), &externs)?;
        let mut link = Command::new(&tools.llvm.link);
        run(link.arg("--ignore-non-bitcode").args(libraries).arg("-o").arg(self.bitcode()))
            .map(drop)
    }

    /// Returns the folder of the published `cuda_std`.
    fn write_workspace(&self, tools: &Tools) -> Result<PathBuf> {
        write(&self.folder.join("Cargo.toml"), WORKSPACE)?;
        for (path, text) in SUPPORT {
            write(&self.folder.join(path), text)?;
        }
        self.write_package("kernel-abi", "")?;
        self.write_package("kernel-macros", MACROS)?;
        self.write_package("kernel-support", SUPPORT_DEPENDENCIES)?;
        self.write_package("fetch", FETCH)?;
        write(&self.folder.join("fetch/src/lib.rs"), "")?;
        // Starting from the course's lock file keeps the versions that were tested.
        if let Ok(lock_file) = read(&course_root().join("Cargo.lock")) {
            write(&self.folder.join("Cargo.lock"), &lock_file)?;
            write(&self.folder.join("fetch/Cargo.lock"), &lock_file)?;
        }

        let published = self.fetch_cuda_std(tools)?;
        let manifest = read(&published.join("Cargo.toml"))?
            + "\n[dependencies.kernel-support]\npath = \"../kernel-support\"\n";
        write(&self.folder.join("cuda_std/Cargo.toml"), &manifest)?;
        adapt::copy_patched(&published.join("src"), &self.folder.join("cuda_std/src"))?;
        Ok(published)
    }

    fn write_package(&self, name: &str, rest: &str) -> Result<()> {
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}");
        write(&self.folder.join(name).join("Cargo.toml"), &manifest)
    }

    /// Has Cargo download the published crate, and returns its folder.
    fn fetch_cuda_std(&self, tools: &Tools) -> Result<PathBuf> {
        let mut cargo = tools.cargo(&self.folder.join("fetch"));
        let metadata = run(cargo.args(["metadata", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&metadata).unwrap_or_default();
        (metadata["packages"].as_array().into_iter().flatten())
            .find(|package| package["name"] == "cuda_std")
            .and_then(|package| Path::new(package["manifest_path"].as_str()?).parent())
            .map(Path::to_owned)
            .ok_or_else(|| Error::Tool { tool: "cargo".into(), output: "found no cuda_std".into() })
    }
}

fn folder() -> PathBuf {
    work_dir().join("runtime")
}

/// Changes whenever the libraries must be built again.
fn stamp() -> String {
    let recipe = [RUST_VERSION, include_str!("adapt.rs"), include_str!("runtime.rs")];
    fingerprint::hash(recipe.into_iter().chain(SUPPORT.iter().map(|(_, text)| *text)))
}

pub(crate) fn is_built() -> bool {
    read(&folder().join("stamp")).is_ok_and(|found| found == stamp())
}

/// Keeps other processes out of the work folder until it is dropped.
pub(crate) fn lock() -> Result<File> {
    let path = work_dir().join("lock");
    fs::create_dir_all(work_dir()).at(&path)?;
    let file = File::create(&path).at(&path)?;
    file.lock().at(&path)?;
    Ok(file)
}
