//! Where things are kept, and the file operations that every step shares.

use crate::error::{At, Result};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, process};

/// Set by the build script of a reader's own project, which then builds under its own `target/`.
pub(crate) static PROJECT: OnceLock<PathBuf> = OnceLock::new();

/// The top of the course's checkout. `COURSE_ROOT` overrides it, for programs that were moved.
pub fn course_root() -> PathBuf {
    let chosen = PROJECT.get().cloned().or_else(|| env::var_os("COURSE_ROOT").map(PathBuf::from));
    chosen.unwrap_or_else(|| {
        let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
        this_crate.ancestors().nth(2).unwrap_or(this_crate).to_owned()
    })
}

/// The one folder in which all kernels and labs are built.
pub fn work_dir() -> PathBuf {
    let target = env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into());
    course_root().join(target).join("kernels")
}

pub(crate) fn read(path: &Path) -> Result<String> {
    plain_text::read(path).at(path)
}

/// Writes a file whole or not at all, and leaves it untouched if it already holds `text`.
pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    if fs::read_to_string(path).is_ok_and(|old| old == text) {
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).at(folder)?;
    }
    let partial = path.with_extension(format!("{}.partial", unique_name()));
    fs::write(&partial, text).at(path)?;
    fs::rename(&partial, path).at(path)
}

fn unique_name() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("{}-{}", process::id(), NEXT.fetch_add(1, Ordering::Relaxed))
}

/// A folder for one build's intermediate files, removed afterwards.
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder = work_dir().join("scratch").join(unique_name());
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(Self(folder))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if env::var_os("KERNEL_KEEP_IR").is_none() {
            let _ = fs::remove_dir_all(&self.0);
        }
    }
}
