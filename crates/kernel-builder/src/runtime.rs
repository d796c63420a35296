//! The device libraries: `core`, `alloc`, `cuda_std` and `kernel-support`, built once by a nested
//! Cargo. After that a kernel is one call of rustc.

use crate::cargo::GLAM;
use crate::error::{Error, Result};
use crate::paths::{course_root, lock, read, work_dir, write};
use crate::process::{json_lines, run};
use crate::tools::Tools;
use crate::{adapt, fingerprint};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) const TARGET: &str = "nvptx64-nvidia-cuda";

/// The path and the code of each file of `kernel-abi`, `kernel-macros` and `kernel-support`.
pub(crate) const SUPPORT: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/support.rs"));

/// Flags for all device code. rustc must not optimise, because it does not know that a barrier
/// may not be copied into both arms of a branch; `opt` is told so, and optimises later.
const FLAGS: &[&str] = &[
    "-Ctarget-cpu=sm_70",
    "-Copt-level=3",
    "-Cpanic=abort",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Zmir-enable-passes=-JumpThreading",
    "-Zmerge-functions=disabled",
];

/// More flags, for kernels and for a kernel crate's dependencies.
const KERNEL_FLAGS: &[&str] = &[
    "-Cdebuginfo=line-tables-only",
    "-Zunstable-options",
    "-Zcrate-attr=no_std",
    "-Zcrate-attr=feature(abi_ptx)",
    "-Aunused_features",
    // `#[kernel]` turns this lint on where it is wanted.
    "-Aimproper_ctypes",
];

/// Flags for the run of rustc that describes types.
pub(crate) const DESCRIBING: [&str; 2] = ["-Cdebuginfo=2", "--emit=llvm-ir,mir"];

/// The flag that allows `asm!` in a crate whose first file is `text`, unless that asks for itself.
pub(crate) fn allow_asm(text: &str) -> Option<&'static str> {
    let asks =
        |line: &str| line.contains("asm_experimental_arch") && !line.trim_start().starts_with("//");
    (!text.lines().any(asks)).then_some("-Zcrate-attr=feature(asm_experimental_arch)")
}

/// What all device code is shown, by rustc's options and the name that it goes by; and its crate.
const ALWAYS: [(&str, &str); 4] = [
    ("noprelude:core", "core"),
    ("noprelude:compiler_builtins", "compiler_builtins"),
    ("alloc", "alloc"),
    ("kernel_runtime", "kernel_support"),
];

/// The crates that device code may be shown.
const EXTERNS: [&str; 5] = ["core", "alloc", "compiler_builtins", "cuda_std", "kernel_support"];

const WORKSPACE: &str = r#"[workspace]
resolver = "3"
members = ["cuda_std"]
exclude = ["fetch", "half"]
[patch.crates-io]
half = { path = "half" }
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

const SUPPORT_DEPENDENCIES: &str = r#"[features]
default = ["runtime"]
runtime = []
[dependencies]
kernel-abi = { path = "../kernel-abi" }
kernel-macros = { path = "../kernel-macros" }
libm = "0.2"
"#;

const SUPPORT_BY_PATH: &str = "\n[dependencies.kernel-support]\npath = \"../kernel-support\"\n";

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
            let _lock = lock(&work_dir())?;
            if !is_built() {
                runtime.build(tools)?;
                write(&folder().join("stamp"), &fingerprint::of_runtime())?;
            }
        }
        Ok(runtime)
    }

    /// Every function of every library, for `llvm-link` to take what a kernel needs.
    pub fn bitcode(&self) -> PathBuf {
        self.folder.join("runtime.bc")
    }

    /// The flags for a kernel, with those that show it the libraries: [`ALWAYS`], and `more`.
    pub fn rustc_arguments(&self, more: &[(&str, &str)]) -> Result<Vec<String>> {
        let release = |target: &str| self.folder.join("target").join(target).join("release");
        let search = |target| format!("-Ldependency={}", release(target).join("deps").display());
        let mut arguments: Vec<_> =
            FLAGS.iter().chain(KERNEL_FLAGS).map(|flag| flag.to_string()).collect();
        arguments.extend([search(TARGET), search("")]);
        for line in read(&self.folder.join("externs"))?.lines() {
            let (library, file) = line.split_once('=').unwrap_or_default();
            let path = release(TARGET).join(file);
            for (name, _) in ALWAYS.iter().chain(more).filter(|(_, wanted)| *wanted == library) {
                arguments.push(format!("--extern={name}={}", path.display()));
            }
        }
        Ok(arguments)
    }

    fn build(&self, tools: &Tools) -> Result<()> {
        let cuda_std = self.write_workspace(tools)?;
        let mut cargo = tools.cargo_into(&self.folder, &self.folder.join("target"));
        cargo.args(["build", "--release", "--target", TARGET, "-Zbuild-std=core,alloc"]);
        cargo.arg("--message-format=json-render-diagnostics");
        // A panic names its file, and that must not say where this computer keeps things.
        let packages = cuda_std.parent().unwrap_or(&cuda_std);
        let mut flags = FLAGS.join("\x1f");
        for (folder, name) in [(&*tools.library, "library"), (packages, "packages")] {
            flags += &format!("\x1f--remap-path-prefix={}={name}", folder.display());
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags).env("CUDA_ARCH", "700");
        let release = self.folder.join("target").join(TARGET).join("release");

        let (mut externs, mut libraries) = (String::new(), Vec::new());
        for message in json_lines(&run(&mut cargo)?) {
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

        let [cuda_std, half] = self.fetch(tools, ["cuda_std", "half"])?;
        let with_glam = format!(
            "{SUPPORT_BY_PATH}[dependencies.glam]\nversion = {GLAM:?}\ndefault-features = false\n\
             features = [\"bytemuck\", \"cuda\", \"libm\"]\n"
        );
        let renamed = SUPPORT_BY_PATH
            .replace(".kernel-support]", ".kernel_runtime]\npackage = \"kernel-support\"");
        for (name, published, more) in
            [("cuda_std", &cuda_std, with_glam), ("half", &half, renamed)]
        {
            let manifest = read(&published.join("Cargo.toml"))? + &more;
            write(&self.folder.join(name).join("Cargo.toml"), &manifest)?;
        }
        adapt::copy_cuda_std(&cuda_std, &self.folder.join("cuda_std"))?;
        adapt::copy_half(&half, &self.folder.join("half"))?;
        let additions = read(&self.folder.join("kernel-std/src/warp_additions.rs"))?;
        write(&self.folder.join("cuda_std/src/warp_additions.rs"), &additions)?;
        Ok(cuda_std)
    }

    fn write_package(&self, name: &str, rest: &str) -> Result<()> {
        let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{rest}");
        write(&self.folder.join(name).join("Cargo.toml"), &manifest)
    }

    /// Has Cargo download the published crates, and returns their folders.
    fn fetch<const N: usize>(&self, tools: &Tools, names: [&str; N]) -> Result<[PathBuf; N]> {
        let mut cargo = tools.cargo(&self.folder.join("fetch"));
        let metadata = run(cargo.args(["metadata", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&metadata).unwrap_or_default();
        let folder = |name: &&str| {
            let package =
                metadata["packages"].as_array()?.iter().find(|package| package["name"] == *name)?;
            Path::new(package["manifest_path"].as_str()?).parent().map(Path::to_owned)
        };
        let found: Vec<_> = names.iter().filter_map(folder).collect();
        let missing = |_| Error::Tool {
            tool: "cargo".into(),
            output: format!("found no {}", names.join(" or ")),
        };
        found.try_into().map_err(missing)
    }
}

fn folder() -> PathBuf {
    work_dir().join("runtime")
}

pub(crate) fn is_built() -> bool {
    read(&folder().join("stamp")).is_ok_and(|found| found == fingerprint::of_runtime())
}
