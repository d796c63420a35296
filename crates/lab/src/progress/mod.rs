//! What the reader has done so far: `.lab/progress.json`. `docs/labs.md` gives its format.

mod salvage;

use crate::catalog::{Catalog, Lab};
use crate::files::{self, fingerprint, own_folder};
use crate::{Built, Verdict, checker};
use anstream::eprintln;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;

/// The version of the file's layout.
const FORMAT: u64 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    format: u64,
    /// The lab that the reader is on.
    pub current: Option<String>,
    pub route: Option<String>,
    /// Labs that this version of the course does not know are kept too.
    labs: BTreeMap<String, Record>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The fingerprint of the text that passed. A pass holds only for that text.
    passed: Option<String>,
    /// How many hints have been shown.
    pub hints: usize,
    pub skipped: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    NotStarted,
    Started,
    Skipped,
    Passed,
}

/// Which labs the reader had passed when this was loaded.
pub struct Passes(Progress);

impl Passes {
    pub fn load() -> Result<Self> {
        Progress::load().map(Self)
    }

    /// The reader's kernels for that lab, if it has passed and has not been edited since.
    pub fn answer(&self, lab: &Lab) -> Result<Option<Built>> {
        if self.0.status(lab) != Status::Passed {
            return Ok(None);
        }
        Built::in_course(&checker::from_the_top(&lab.exercise_file())).map(Some)
    }
}

impl Progress {
    pub fn load() -> Result<Self> {
        Self::update(|_| ())
    }

    /// Reads, changes and saves, while any other `cargo lab` waits.
    pub fn update(change: impl FnOnce(&mut Self)) -> Result<Self> {
        let path = own_folder()?.join("progress.json");
        let cannot = |what: &str| format!("cannot {what} {}", files::shown(&path));
        let lock = File::create(path.with_extension("lock")).with_context(|| cannot("lock"))?;
        lock.lock().with_context(|| cannot("lock"))?;
        let saved = match fs::read(&path) {
            Ok(bytes) => Self::parse(&bytes)?.ok_or(bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => return Err(error).context(cannot("read")),
        };
        let mut progress = match &saved {
            Ok(saved) => saved.clone(),
            Err(damaged) => Self::rebuild(damaged)?,
        };
        change(&mut progress);
        if saved.as_ref() != Ok(&progress) {
            progress.format = FORMAT;
            files::replace(&path, &(serde_json::to_string_pretty(&progress)? + "\n"))?;
        }
        Ok(progress)
    }

    /// `None` if it is damaged.
    fn parse(bytes: &[u8]) -> Result<Option<Self>> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let value: Value = serde_json::from_slice(bytes).unwrap_or_default();
        match value["format"].as_u64() {
            Some(FORMAT) => Ok(serde_json::from_value(value).ok()),
            Some(newer @ FORMAT..) => bail!(
                ".lab/progress.json is of format {newer}, from a newer course, and this one reads \
                 {FORMAT}. It has been left as it is; update the course to go on"
            ),
            _ => Ok(None),
        }
    }

    /// Keeps what can still be read. For the rest, the exercises are the real record: whichever
    /// pass now are passed.
    fn rebuild(damaged: &[u8]) -> Result<Self> {
        let copy = files::keep_copy("progress.json", damaged)?;
        eprintln!("Your progress file is damaged, and is kept as {}.", files::shown(&copy));
        let catalog = Catalog::load()?;
        let (mut progress, account) = salvage::read(damaged, &catalog);
        for line in account {
            eprintln!("  {line}");
        }
        eprintln!("Rebuilding it, by checking the labs that you have started.");
        for lab in catalog.labs {
            if progress.status(&lab) == Status::Passed {
                continue;
            }
            if let (Ok(text), Ok(Verdict::Passed(_))) = (lab.attempt(), checker::check(&lab)) {
                progress.note_pass(&lab, Some(&text));
            }
        }
        Ok(progress)
    }

    pub fn record(&mut self, lab: &Lab) -> &mut Record {
        self.labs.entry(lab.name.clone()).or_default()
    }

    /// The text that passed, or `None` after a failure.
    pub fn note_pass(&mut self, lab: &Lab, text: Option<&str>) {
        let record = self.record(lab);
        record.passed = text.map(fingerprint);
        record.skipped &= text.is_none();
    }

    /// The hints that the reader has asked for.
    pub fn hints<'l>(&self, lab: &'l Lab) -> &'l [String] {
        &lab.hints[..self.labs.get(&lab.name).map_or(0, |record| record.hints).min(lab.hints.len())]
    }

    pub fn status(&self, lab: &Lab) -> Status {
        let record = self.labs.get(&lab.name).cloned().unwrap_or_default();
        if lab.attempt().is_ok_and(|text| Some(fingerprint(&text)) == record.passed) {
            Status::Passed
        } else if record.skipped {
            Status::Skipped
        } else if lab.is_started().unwrap_or(false) {
            Status::Started
        } else {
            Status::NotStarted
        }
    }
}
