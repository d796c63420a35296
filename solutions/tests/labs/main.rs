//! `reference::NAME` checks a lab's solution, and `yours::NAME` checks your own attempt.

// Each check is whole by itself, so several bring in the same helpers, and use only some of them.
#[allow(clippy::duplicate_mod, dead_code)]
mod all;

use anyhow::{Context, Result, bail};
use gpu::Code;
use judge::{Answer, Order, Trial};
use lab::Verdict;
use std::process::ExitCode;
use testing::{Ignored, Suite};

mod ptx {
    #![allow(dead_code)]
    include!(concat!(env!("OUT_DIR"), "/launchers.rs"));
}

/// A lab's name, and its check of its own solution.
type Reference = (&'static str, fn(&Trial) -> Result<()>);

fn load<'a>(trial: &'a Trial, name: &'a str, code: &'a Code) -> Result<Answer<'a>> {
    Answer::load(trial, name, code, code)
}

fn main() -> Result<ExitCode> {
    let mut suite = Suite::default();
    for lab in lab::all()? {
        let name = lab.name.clone();
        suite.test(&format!("reference::{name}"), move || {
            let found = all::REFERENCES.iter().find(|(known, _)| *known == name);
            let (_, check) = found.context("this lab is new: run `cargo xtask generate`")?;
            judge::on_each_device(&Order::default(), check).map(drop)
        });
        suite.test(&format!("yours::{}", lab.name), move || match lab::checker::check(&lab)? {
            Verdict::Passed(_) => Ok(()),
            Verdict::NotStarted => Err(Ignored("not started".into()).into()),
            Verdict::Failed(reason) => bail!("{}:\n{reason}", lab.exercise_path()),
        });
    }
    Ok(suite.run())
}
