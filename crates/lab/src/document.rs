//! A file that is edited in the book's pages, and perhaps in an editor or another tab too.
//!
//! A text is replaced only by someone who has seen it, or once a copy of it is in `.lab/kept/`.

use crate::catalog::Lab;
use crate::files::{self, fingerprint, own_folder};
use anyhow::{Context, Result};
use serde::Serialize;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub struct Document {
    file: PathBuf,
    /// What it holds until it is first saved, and after a reset.
    start: String,
}

/// The file as it is now.
#[derive(Debug, Serialize)]
pub struct Contents {
    /// As the reader knows it.
    pub path: String,
    pub text: String,
    /// A hash of `text`.
    pub version: String,
    /// The copies that were made just now, of texts that would otherwise be lost.
    pub kept: Vec<String>,
    /// Whether a save was turned down, because the file is not what it was based on.
    pub is_conflict: bool,
}

impl Document {
    pub fn of_lab(lab: &Lab) -> Result<Self> {
        Ok(Self { file: lab.exercise_file(), start: lab.skeleton()? })
    }

    /// A file in `.lab/scratch/`. `start` is given the way from there to the top of the course.
    pub fn scratch(name: &str, start: impl FnOnce(&str) -> String) -> Result<Self> {
        let way = match files::work_root() == crate::root() {
            true => "../..".into(),
            false => crate::root().to_string_lossy().replace('\\', "/"),
        };
        Ok(Self { file: own_folder()?.join(format!("scratch/{name}.rs")), start: start(&way) })
    }

    /// The file's path from the top of the course. It is written first, if it is not there.
    pub fn on_disk(&self) -> Result<PathBuf> {
        let _lock = lock()?;
        if !self.file.exists() {
            files::replace(&self.file, &self.start)?;
        }
        Ok(crate::checker::from_the_top(&self.file))
    }

    pub fn open(&self) -> Result<Contents> {
        let _lock = lock()?;
        self.read()
    }

    /// Saves `text` if the file is still of the version `base`.
    pub fn save(&self, text: &str, base: &str) -> Result<Contents> {
        let _lock = lock()?;
        let now = self.read()?;
        if now.version != base {
            return Ok(Contents { is_conflict: now.text != text, ..now });
        }
        // The page has seen only what could be read of such a file.
        let is_unreadable = bytes_of(&self.file)?.is_some_and(|it| str::from_utf8(&it).is_err());
        self.write(text, now, is_unreadable)
    }

    /// Saves `text` whatever the file holds, and keeps a copy of that.
    pub fn overwrite(&self, text: &str) -> Result<Contents> {
        let _lock = lock()?;
        self.write(text, self.read()?, true)
    }

    pub fn reset(&self) -> Result<Contents> {
        self.overwrite(&self.start)
    }

    /// Keeps a text that is not to be saved, and leaves the file alone.
    pub fn set_aside(&self, text: &str) -> Result<Contents> {
        let mut now = self.open()?;
        now.kept.push(self.keep(text.as_bytes())?);
        Ok(now)
    }

    /// An editor that never saw a page's last save may have written over it, so that is kept then.
    fn read(&self) -> Result<Contents> {
        let text = bytes_of(&self.file)?.map_or(self.start.clone(), |it| plain_text::lossy(&it));
        let (last_saved, mut kept) = (self.last_saved()?, Vec::new());
        if let Some(typed) = bytes_of(&last_saved)?.filter(|typed| typed != text.as_bytes()) {
            kept.push(self.keep(&typed)?);
            fs::remove_file(last_saved)?;
        }
        let (path, version) = (files::shown(&self.file), fingerprint(&text));
        Ok(Contents { path, text, version, kept, is_conflict: false })
    }

    fn write(&self, text: &str, mut now: Contents, keeps_a_copy: bool) -> Result<Contents> {
        let text = plain_text::normalise(text);
        if text == now.text {
            return Ok(now);
        }
        if let Some(old) = bytes_of(&self.file)?.filter(|_| keeps_a_copy && now.text != self.start)
        {
            now.kept.push(self.keep(&old)?);
        }
        files::replace(&self.file, &text)?;
        let last_saved = self.last_saved()?;
        if text != self.start {
            files::replace(&last_saved, &text)?;
        } else if last_saved.exists() {
            fs::remove_file(last_saved)?;
        }
        Ok(Contents { version: fingerprint(&text), text, ..now })
    }

    fn name(&self) -> String {
        self.file.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn last_saved(&self) -> Result<PathBuf> {
        Ok(own_folder()?.join("last-saved").join(self.name()))
    }

    fn keep(&self, bytes: &[u8]) -> Result<String> {
        Ok(files::shown(&files::keep_copy(&self.name(), bytes)?))
    }
}

/// Held while a document is read or written, by this server or another.
fn lock() -> Result<File> {
    let lock = File::create(own_folder()?.join("documents.lock"))?;
    lock.lock()?;
    Ok(lock)
}

fn bytes_of(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).with_context(|| format!("cannot read {}", files::shown(path))),
    }
}
