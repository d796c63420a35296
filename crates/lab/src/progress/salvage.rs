//! Reading what is left of a damaged progress file.
//!
//! The whole may be cut short, or no longer JSON. So each value is found by its key, and read alone.

use super::{Progress, Record};
use crate::catalog::Catalog;
use serde::de::DeserializeOwned;

/// All that can be read, and lines that tell the reader what is kept and what is lost.
pub(super) fn read(damaged: &[u8], catalog: &Catalog) -> (Progress, Vec<String>) {
    // The file is ASCII, so without its zero bytes it can be read even if it was saved as UTF-16.
    let text = String::from_utf8_lossy(damaged).replace('\0', "");
    let mut progress = Progress::default();
    let mut account = Vec::new();

    match value::<Option<String>>(&text, "route") {
        Some(None) => {}
        Some(Some(route)) if catalog.route(&route).is_ok() => {
            account.push(format!("Kept: your route, {route}."));
            progress.route = Some(route);
        }
        _ => account.push(
            "Lost: your route, if you chose one. `cargo lab --route NAME` chooses it again.".into(),
        ),
    }
    match value::<Option<String>>(&text, "current") {
        Some(None) => {}
        Some(Some(lab)) if catalog.find(&lab).is_ok() => {
            account.push(format!("Kept: the lab that you are on, {lab}."));
            progress.current = Some(lab);
        }
        _ => {
            account.push("Lost: which lab you were on. `cargo lab go NAME` takes you back.".into())
        }
    }

    let mut whole = 0;
    for (name, rest) in entries(&text) {
        let Some(inside) = rest.strip_prefix('{').filter(|_| name != "labs") else { continue };
        // A record holds no braces, so the next one ends it, even if its own is gone.
        let fields = inside.split(['{', '}']).next().unwrap_or_default();
        let passed = value(fields, "passed");
        let hints = value(fields, "hints");
        let skipped = value(fields, "skipped");
        if passed.is_some() && hints.is_some() && skipped.is_some() {
            whole += 1;
        } else {
            account.push(format!("Lost: part of the record of {}.", name.escape_debug()));
        }
        let record = Record {
            passed: passed.flatten(),
            hints: hints.unwrap_or_default(),
            skipped: skipped.unwrap_or_default(),
        };
        progress.labs.entry(name.into()).or_insert(record);
    }
    if whole > 0 {
        account.push(format!("Kept: the passes, hints and skips of {whole} lab(s)."));
    }
    account.push("Lost: the hints and skips of any lab that the file no longer names.".into());
    (progress, account)
}

/// The first value of that key which is whole, and of that type.
fn value<T: DeserializeOwned>(text: &str, key: &str) -> Option<T> {
    let mut candidates = entries(text).filter(|(found, _)| *found == key);
    candidates
        .find_map(|(_, rest)| T::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok())
}

/// Each `"key":` in the text, with all that follows it.
fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices(':').filter_map(|(colon, _)| {
        let before = text[..colon].trim_end().strip_suffix('"')?;
        let (_, key) = before.rsplit_once('"')?;
        Some((key, text[colon + 1..].trim_start()))
    })
}
