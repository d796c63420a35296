//! Where things are kept, and the file operations that every step shares.

use crate::error::{At, Result};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, process};

/// Set by the build script of a reader's own project, which then builds under its own `target/`.
pub(crate) static PROJECT: OnceLock<PathBuf> = OnceLock::new();

/// Says that this is the build script of a reader's own project. Anywhere else it does nothing.
pub(crate) fn enter_project() {
    if let (Some(folder), Some(_)) = (env::var_os("CARGO_MANIFEST_DIR"), build_script_target()) {
        PROJECT.get_or_init(|| folder.into());
    }
}

/// In a build script, the target folder that Cargo is building in. Cargo leaves a tag at its top.
fn build_script_target() -> Option<PathBuf> {
    let out_dir = PathBuf::from(env::var_os("NUM_JOBS").and(env::var_os("OUT_DIR"))?);
    let top = out_dir.ancestors().find(|folder| folder.join("CACHEDIR.TAG").is_file());
    Some(top.map_or_else(
        || env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()).into(),
        Path::to_owned,
    ))
}

/// Has a project's build script run again when `path` changes. Cargo would always run it for one that is missing.
pub(crate) fn watch(path: &Path) {
    if PROJECT.get().is_some() && path.exists() {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

/// The top of the reader's project, or else of the course. `COURSE_ROOT` names the course's, for programs that were moved.
pub fn course_root() -> PathBuf {
    let chosen = PROJECT.get().cloned().or_else(|| env::var_os("COURSE_ROOT").map(PathBuf::from));
    chosen.unwrap_or_else(checkout)
}

/// The checkout in which this crate was compiled.
pub(crate) fn checkout() -> PathBuf {
    let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
    this_crate.ancestors().nth(2).unwrap_or(this_crate).to_owned()
}

/// The one folder in which all kernels and labs are built.
pub fn work_dir() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from);
    let target = PROJECT.get().and_then(|_| build_script_target()).or(chosen);
    course_root().join(target.unwrap_or("target".into())).join("kernels")
}

/// Keeps other processes out of `folder` until it is dropped.
pub(crate) fn lock(folder: &Path) -> Result<fs::File> {
    let path = folder.join("lock");
    fs::create_dir_all(folder).at(folder)?;
    let file = fs::File::create(&path).at(&path)?;
    file.lock().at(&path)?;
    Ok(file)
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
