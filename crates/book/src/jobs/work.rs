//! What each job does, in its own process.

use super::{Job, rerun};
use crate::documents;
use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use lab::tutor::Tutor;
use lab::{Built, Lab, Verdict, checker};
use serde_json::{Value, json};
use std::fs;

pub fn on(job: &Job) -> Result<Value> {
    match job {
        Job::Prepare(name) => checker::prepare(&documents::lab(name)?).map(|()| json!({})),
        Job::Check(name) => check(&documents::lab(name)?),
        Job::Compile(document) => compile(document),
        Job::Rerun(directive) => Ok(serde_json::to_value(rerun::run(&lab::root(), directive)?)?),
    }
}

fn check(lab: &Lab) -> Result<Value> {
    let picture = lab.own_picture()?;
    let drawn_at = || picture.metadata().and_then(|file| file.modified()).ok();
    let before = drawn_at();
    let (verdict, failed_case) = Tutor::new(None)?.check_for_a_page(lab)?;
    let picture = fs::read(&picture).ok().filter(|_| drawn_at() != before);
    let (verdict, text) = match verdict {
        Verdict::NotStarted => ("not-started", String::new()),
        Verdict::Passed(pass) => ("passed", pass.summary),
        Verdict::Failed(reason) if !lab.is_started().unwrap_or(true) => ("not-started", reason),
        Verdict::Failed(reason) => ("failed", reason),
    };
    let picture = picture.map(|bytes| BASE64_STANDARD.encode(bytes));
    Ok(json!({ "verdict": verdict, "text": text, "failed_case": failed_case, "picture": picture }))
}

fn compile(document: &str) -> Result<Value> {
    Ok(match Built::or_complaint(&documents::find(document)?.on_disk()?)? {
        Err(complaint) => json!({ "complaint": complaint }),
        Ok(Built { optimised, checking, sources, .. }) => {
            let kernels = simulator::Interface::parse(&optimised)?.kernels;
            let kernels: Vec<String> = kernels.into_iter().map(|kernel| kernel.name).collect();
            json!({ "kernels": kernels, "code": explorer::Code { ptx: optimised, checking, sources } })
        }
    })
}
