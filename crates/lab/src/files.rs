//! The reader's own files, and writing them so that nothing is lost.

use anyhow::{Context, Result};
use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// The folder of `.lab/` for what answers draw.
pub const PICTURES: &str = "pictures";

/// The folder that holds the reader's `exercises/` and `.lab/`: the course's own, unless
/// `COURSE_WORK` names another.
pub fn work_root() -> PathBuf {
    let chosen = std::env::var_os("COURSE_WORK").and_then(|path| std::path::absolute(path).ok());
    chosen.unwrap_or_else(crate::root)
}

/// `.lab/`, which git ignores.
pub fn own_folder() -> Result<PathBuf> {
    let folder = work_root().join(".lab");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// A path as the reader knows it.
pub fn shown(path: &Path) -> String {
    path.strip_prefix(work_root()).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

/// FNV-1a, since this must never change from one release to the next.
pub fn fingerprint(text: &str) -> String {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Writes a file whole or not at all.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || {
        static WRITES: AtomicU64 = AtomicU64::new(0);
        let (process, number) = (std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
        let partial = own_folder()?.join(format!("partial-{process}-{number}"));
        let mut file = fs::File::create(&partial)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        path.parent().map(fs::create_dir_all).transpose()?;
        anyhow::Ok(fs::rename(&partial, path)?)
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Saves `bytes` in `.lab/kept/`, under `name` with the first number that is free.
pub fn keep_copy(name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let (folder, (stem, ending)) =
        (own_folder()?.join("kept"), name.rsplit_once('.').unwrap_or((name, "")));
    let keep = || {
        fs::create_dir_all(&folder)?;
        let mut number = 1;
        loop {
            let path = folder.join(format!("{stem}-{number}.{ending}"));
            match OpenOptions::new().write(true).create_new(true).open(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                file => {
                    break file
                        .and_then(|mut f| f.write_all(bytes).and(f.sync_all()))
                        .map(|()| path);
                }
            }
        }
    };
    keep().with_context(|| format!("cannot keep a copy of {name} in {}", shown(&folder)))
}
