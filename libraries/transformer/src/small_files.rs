//! Reading a model's files of text, which are all but its weights.

use anyhow::{Context, Result, ensure};
use hub::Source;
use serde::de::DeserializeOwned;
use std::path::Path;

/// The most that any of them may be.
pub const MOST_BYTES: u64 = 256 << 20;

pub fn text(path: &Path) -> Result<String> {
    let cannot = || format!("cannot read {}", path.display());
    let len = path.metadata().with_context(cannot)?.len();
    ensure!(len <= MOST_BYTES, "{} is larger than the limit of 256 MiB", path.display());
    plain_text::read(path).with_context(cannot)
}

pub fn json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&text(path)?).with_context(|| format!("cannot use {}", path.display()))
}

/// For a file that a model need not have.
pub fn optional_json<T: DeserializeOwned>(source: &Source, file: &str) -> Result<Option<T>> {
    source.optional_file(file, MOST_BYTES)?.as_deref().map(json).transpose()
}
