//! The files of a published model: from huggingface.co by name, or from a folder.
//!
//! A download goes in the cache that Hugging Face's own tools share, which `HF_HOME` can move. It is
//! fetched once. With `HF_HUB_OFFLINE=1`, nothing is fetched.

#![warn(missing_docs)]

mod download;

use anyhow::{Context, Result, ensure};
use download::Hub;
use std::fmt;
use std::path::{Path, PathBuf};

/// Where a model's files are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// A folder on this computer.
    Folder(PathBuf),
    /// A name on huggingface.co, such as `timm/resnet18.a1_in1k`.
    Name(String),
}

/// The cause of an error, when a file may well exist and only the network is lacking.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreachable(pub String);

impl Source {
    /// A folder if there is one of that name, and otherwise a name such as `owner/model`.
    pub fn new(given: &Path) -> Result<Self> {
        if given.is_dir() {
            return Ok(Self::Folder(given.into()));
        }
        ensure!(!given.exists(), "{} is a file; give the folder that holds it", given.display());
        let is_word = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphanumeric())
                && word
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        let name = given.to_str().unwrap_or_default();
        let is_name =
            name.split_once('/').is_some_and(|(owner, model)| is_word(owner) && is_word(model));
        ensure!(
            is_name,
            "{} is neither a folder nor a name on huggingface.co, such as `owner/model`",
            given.display()
        );
        Ok(Self::Name(name.into()))
    }

    /// Whether that file is on this computer already.
    pub fn is_here(&self, file: &str) -> bool {
        match self {
            Self::Folder(folder) => folder.join(file).is_file(),
            Self::Name(name) => Hub::from_env(name).is_ok_and(|hub| hub.cached(file).is_some()),
        }
    }

    /// The path of the first of these files that the model has, fetching it if need be. One that is
    /// larger than `most_bytes` is not fetched.
    pub fn file(&self, files: &[&str], most_bytes: u64) -> Result<PathBuf> {
        let wanted = files.join(" or ");
        match self {
            Self::Folder(folder) => {
                let mut paths = files.iter().map(|file| folder.join(file));
                let found = paths.find(|path| path.is_file());
                found.with_context(|| format!("the folder {} has no {wanted}", folder.display()))
            }
            Self::Name(name) => {
                Hub::from_env(name).and_then(|hub| hub.file(files, most_bytes)).with_context(|| {
                    format!("{name} is not a folder here, and its {wanted} cannot be fetched")
                })
            }
        }
    }

    /// The same, for a file that a model need not have. One that is not here, and cannot be asked
    /// for, counts as missing, so that a model which has been fetched works with no network.
    pub fn optional_file(&self, file: &str, most_bytes: u64) -> Result<Option<PathBuf>> {
        match self {
            Self::Folder(folder) => Ok(Some(folder.join(file)).filter(|path| path.is_file())),
            Self::Name(name) => match Hub::from_env(name)?.first_of(&[file], most_bytes) {
                Err(error) if error.is::<Unreachable>() => Ok(None),
                found => found.with_context(|| format!("the {file} of {name} cannot be fetched")),
            },
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Name(name) => f.write_str(name),
        }
    }
}

#[cfg(test)]
mod tests;
