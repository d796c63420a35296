//! What readers of the release have on disk: `released/`.

use crate::answers::expect_passed;
use crate::tutor::Reader;
use anyhow::{Result, ensure};
use lab::{Catalog, Lab};
use serde_json::Value;
use std::fs;
use testing::Suite;

fn path_in(tree: &str, lab: &Lab) -> String {
    format!("{tree}/{}/{}.rs", lab.chapter, lab.name)
}

pub fn add(suite: &mut Suite) -> Result<()> {
    for listed in released_labs()? {
        suite.test(&format!("released::{}_still_passes", listed.name), move || {
            expect_passed(&lab::find(&listed.name)?, &released(&path_in("answers", &listed))?)
                .map(drop)
        });
    }
    suite.test("released::untouched_labs_are_not_started", || {
        expect_all(&reader_with("skeletons")?, "not-started")
    });
    suite.test("released::progress_opens_whole", || {
        let (reader, stored) = (reader_with("answers")?, released("stored/progress.json")?);
        reader.write(".lab/progress.json", &stored)?;
        expect_all(&reader, "passed")?;
        // This makes it save the file again.
        reader.expect("hint", 0, &["(launch)", "Hint 3 of 3"])?;
        let mut expected: Value = serde_json::from_str(&stored)?;
        expected["labs"]["launch"]["hints"] = 3.into();
        let saved: Value = serde_json::from_slice(&fs::read(reader.path(".lab/progress.json"))?)?;
        assert_eq!(saved, expected);
        Ok(())
    });
    Ok(())
}

fn released(path: &str) -> Result<String> {
    Ok(fs::read_to_string(lab::root().join("released").join(path))?)
}

fn released_labs() -> Result<Vec<Lab>> {
    let labs = Catalog::parse(&released("stored/labs.toml")?)?.labs;
    assert_eq!(labs.len(), 57);
    Ok(labs)
}

fn reader_with(tree: &str) -> Result<Reader> {
    let reader = Reader::new()?;
    for listed in released_labs()? {
        reader.write(&path_in("exercises", &listed), released(&path_in(tree, &listed))?)?;
    }
    Ok(reader)
}

fn expect_all(reader: &Reader, status: &str) -> Result<()> {
    let all: Vec<Value> = serde_json::from_str(&reader.expect("list --json", 0, &[])?)?;
    for listed in released_labs()? {
        let path = path_in("exercises", &listed);
        let found = all.iter().find(|lab| lab["name"] == listed.name && lab["exercise"] == path);
        ensure!(found.is_some_and(|lab| lab["status"] == status), "{path} is listed as {found:?}");
        for field in ["title", "chapter", "solution", "core"] {
            ensure!(found.is_some_and(|lab| !lab[field].is_null()), "{path} has no `{field}`");
        }
    }
    Ok(())
}
