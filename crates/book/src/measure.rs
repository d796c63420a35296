//! `cargo book measure`: times the charts' experiments on the reader's own GPU.

use crate::directives;
use anyhow::{Context, Result, ensure};
use course::recorded::Recorded;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

fn file() -> Result<PathBuf> {
    Ok(lab::own_folder()?.join("measured.json"))
}

/// The reader's figures, if they have measured any.
pub fn load() -> Result<Option<Recorded>> {
    const AGAIN: &str = "cannot use .lab/measured.json, which `cargo book measure` writes";
    match plain_text::read(file()?) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        text => Recorded::parse(&text.context(AGAIN)?).context(AGAIN).map(Some),
    }
}

pub fn measure(root: &Path) -> Result<()> {
    let (device, reason) = gpu::Device::choose(gpu::Choice::from_env()?)?;
    ensure!(!device.is_simulator(), "there is no GPU to measure: {reason}");
    let mut groups = vec!["roofs".to_owned()];
    for directive in directives::in_all_pages(root)? {
        groups.extend(directive.strip_prefix("chart ").map(String::from));
    }
    eprintln!("Building every chapter's experiments. The first time, this takes a few minutes.");
    let program = lab::cargo::program("benches", None)?;
    let status = Command::new(program).arg(file()?).args(groups).status()?;
    ensure!(status.success(), "the measuring did not finish");
    println!("Reload a page that `cargo book` serves, and its charts show your card beside ours.");
    Ok(())
}
