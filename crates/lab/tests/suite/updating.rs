//! Updating the course with the very command that the book gives.

use crate::tutor::Reader;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::process::Command;
use testing::{Ignored, Suite};

const MAP: &str = "exercises/ch03-kernels/map.rs";
const ZIP: &str = "exercises/ch03-kernels/zip.rs";
const GUARD: &str = "exercises/ch03-kernels/guard.rs";

pub fn add(suite: &mut Suite) {
    suite.test("updating_keeps_edits_and_progress", updating);
}

/// Parts of `line` that are in double quotes are single arguments.
fn git(reader: &Reader, line: &str) -> Result<()> {
    let words = line.split('"').enumerate().flat_map(|(number, part)| match number % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Reader", "-c", "user.email=reader@example.com"]);
    git.args(["-c", "commit.gpgsign=false"]).args(words).current_dir(reader.0.path());
    let output = git.output().map_err(|_| Ignored("needs git".into()))?;
    ensure!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn updating() -> Result<()> {
    let page = fs::read_to_string(lab::root().join("src/welcome/labs.md"))?;
    let command = page
        .lines()
        .filter(|line| line.contains(" pull "))
        .find_map(|line| line.strip_prefix("git "));
    let (course, reader) = (Reader::new()?, Reader(tempfile::tempdir()?));
    course.write(".gitattributes", include_str!("../../../../.gitattributes"))?;
    course.write(".gitignore", include_str!("../../../../.gitignore"))?;
    ["init", "add .", "commit -m first"].into_iter().try_for_each(|line| git(&course, line))?;
    git(&reader, &format!("clone \"{}\" .", course.0.path().display()))?;

    // The reader commits one lab and leaves another unsaved in git; the course rewrites both.
    reader.write(MAP, "my map\n")?;
    git(&reader, "commit --all -m mine")?;
    reader.write(ZIP, "my zip\n")?;
    reader.expect("skip query", 0, &[])?;
    [MAP, ZIP, GUARD].into_iter().try_for_each(|path| course.write(path, "improved\n"))?;
    git(&course, "commit --all -m second")?;

    git(&reader, command.context("the page gives no command")?)?;
    for (path, text) in [(MAP, "my map\n"), (ZIP, "my zip\n"), (GUARD, "improved\n")] {
        assert_eq!(fs::read_to_string(reader.path(path))?, text);
    }
    assert_eq!(reader.status("query")?, "skipped");
    Ok(())
}
