//! Finding the kernel tools: Rust's library source, and three of LLVM's programs.

use crate::error::{Error, Result};
use crate::paths::{checkout, course_root};
use crate::process::{isolated, run};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The Rust release whose unstable features the device build relies on.
pub const RUST_VERSION: &str = "1.95.0";
/// The LLVM release inside that rustc. Other releases cannot be trusted to read its output.
pub const LLVM_MAJOR: &str = "22";

/// Everything that a device build runs or reads.
#[derive(Debug, Clone)]
pub struct Tools {
    pub rust: Rust,
    pub library: PathBuf,
    pub llvm: Llvm,
}

#[derive(Debug, Clone)]
pub struct Rust {
    pub sysroot: PathBuf,
    pub host: String,
}

#[derive(Debug, Clone)]
pub struct Llvm {
    pub link: PathBuf,
    pub opt: PathBuf,
    pub llc: PathBuf,
}

impl Tools {
    pub fn find() -> Result<Self> {
        let rust = Rust::find()?;
        Ok(Self { library: find_library(&rust)?, llvm: Llvm::find(&rust)?, rust })
    }

    /// A Cargo that can build Rust's own library, for a target that has none installed.
    pub fn cargo(&self, folder: &Path) -> Command {
        let mut cargo = isolated(&self.rust.program("cargo"));
        cargo
            .current_dir(folder)
            .env("RUSTC_BOOTSTRAP", "1")
            .env("RUSTC", self.rust.program("rustc"));
        cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", &self.library);
        cargo
    }

    /// The same, with all that it builds in `target`, whatever the reader's settings say.
    pub fn cargo_into(&self, folder: &Path, target: &Path) -> Command {
        let mut cargo = self.cargo(folder);
        cargo.env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
        cargo
    }
}

impl Rust {
    pub fn find() -> Result<Self> {
        let ask = |question: &[&str]| {
            let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
            // rustup chooses a toolchain by the folder that it is asked in.
            if course_root().is_dir() {
                rustc.current_dir(course_root());
            }
            run(rustc.args(question)).map_err(|_| Error::MissingTool("rustc".into()))
        };
        let about = ask(&["-vV"])?;
        let field =
            |name| about.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("unknown");
        if field("release: ") != RUST_VERSION {
            return Err(Error::WrongRust {
                wanted: RUST_VERSION,
                found: field("release: ").into(),
            });
        }
        Ok(Self {
            sysroot: ask(&["--print", "sysroot"])?.trim().into(),
            host: field("host: ").into(),
        })
    }

    /// `rustc` or `cargo` itself, not rustup's proxy.
    pub fn program(&self, name: &str) -> PathBuf {
        let own = self.sysroot.join("bin").join(format!("{name}{EXE_SUFFIX}"));
        if own.is_file() { own } else { name.into() }
    }
}

/// The folder that `KERNEL_TOOLS` names. When it is set, no other place is searched.
pub(crate) fn chosen_dir() -> Option<PathBuf> {
    env::var_os("KERNEL_TOOLS").map(PathBuf::from)
}

/// Where `cargo lab setup` puts what it takes from conda-forge.
pub(crate) fn install_dir() -> PathBuf {
    chosen_dir().unwrap_or_else(|| course_root().join(".tools"))
}

/// The folders to search. Conda on Windows keeps its files one level down.
fn prefixes() -> Vec<PathBuf> {
    // A project that has the course's crates by path has the course's tools too.
    let of_the_course = chosen_dir().is_none().then(|| checkout().join(".tools"));
    let folders = [install_dir()].into_iter().chain(of_the_course);
    folders.flat_map(|folder| [folder.clone(), folder.join("Library")]).collect()
}

/// The source of `core` and `alloc`.
pub fn find_library(rust: &Rust) -> Result<PathBuf> {
    let sysroot = chosen_dir().is_none().then(|| rust.sysroot.clone());
    (sysroot.into_iter().chain(prefixes()))
        .map(|prefix| {
            ["lib", "rustlib", "src", "rust", "library"].iter().fold(prefix, |p, s| p.join(s))
        })
        .find(|library| library.join("Cargo.lock").is_file())
        .ok_or_else(|| Error::MissingTool("Rust's library source (rust-src)".into()))
}

impl Llvm {
    pub fn find(rust: &Rust) -> Result<Self> {
        let mut folders: Vec<_> = prefixes().iter().map(|prefix| prefix.join("bin")).collect();
        if chosen_dir().is_none() {
            folders
                .insert(0, rust.sysroot.join("lib").join("rustlib").join(&rust.host).join("bin"));
            folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        }
        let versioned = format!("-{LLVM_MAJOR}");
        (folders.iter())
            .find_map(|folder| {
                Self::within(folder, "").or_else(|| Self::within(folder, &versioned))
            })
            .ok_or_else(|| {
                Error::MissingTool(format!("LLVM {LLVM_MAJOR} (llvm-link, opt and llc)"))
            })
    }

    fn within(folder: &Path, suffix: &str) -> Option<Self> {
        let program = |name: &str| {
            Some(folder.join(format!("{name}{suffix}{EXE_SUFFIX}"))).filter(|path| path.is_file())
        };
        let llvm = Self { link: program("llvm-link")?, opt: program("opt")?, llc: program("llc")? };
        let about = run(Command::new(&llvm.llc).arg("--version")).ok()?;
        (about.contains(&format!("LLVM version {LLVM_MAJOR}.")) && about.contains("nvptx64"))
            .then_some(llvm)
    }
}
