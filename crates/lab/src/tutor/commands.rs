//! The commands that do one thing and end. Each returns whether its answer is yes.

use super::{Tutor, text};
use crate::catalog::Lab;
use anstream::println;
use anyhow::Result;
use serde_json::json;

pub fn list(tutor: &Tutor, as_json: bool) -> Result<bool> {
    let describe = |lab: &Lab| {
        json!({
            "name": lab.name,
            "title": lab.title,
            "chapter": lab.chapter,
            "kind": lab.kind,
            "exercise": lab.exercise_path(),
            "solution": lab.solution_path(),
            "core": lab.core,
            "status": tutor.progress.status(lab),
        })
    };
    if as_json {
        println!("{:#}", json!(tutor.route().into_iter().map(describe).collect::<Vec<_>>()));
    } else {
        println!("{}\n\n{}", text::list(tutor), text::progress(tutor));
    }
    Ok(true)
}

/// Without a name, it goes on from the current lab as far as one that does not pass.
pub fn check(tutor: &mut Tutor, name: Option<&str>) -> Result<bool> {
    let mut next =
        if name.is_some() { Some(tutor.named_or_current(name)?) } else { tutor.current() };
    while let Some(lab) = next {
        let verdict = tutor.check(&lab)?;
        println!("{}", text::verdict(&lab, &verdict));
        if !verdict.is_pass() {
            return Ok(false);
        }
        next = tutor.leave(&lab)?;
        if name.is_some() {
            return Ok(true);
        }
    }
    println!("{}", text::progress(tutor));
    Ok(true)
}

pub fn bench(tutor: &Tutor, name: Option<&str>) -> Result<bool> {
    crate::bench::bench(&tutor.named_or_current(name)?)
}

pub fn hint(tutor: &mut Tutor, name: Option<&str>) -> Result<bool> {
    let lab = tutor.named_or_current(name)?;
    println!("{} ({})\n{}", lab.title, lab.name, tutor.hint(&lab)?);
    Ok(true)
}

pub fn reset(tutor: &mut Tutor, name: Option<&str>) -> Result<bool> {
    println!("{}", tutor.reset(&tutor.named_or_current(name)?)?);
    Ok(true)
}

pub fn solution(tutor: &Tutor, name: Option<&str>) -> Result<bool> {
    println!("{}", text::solution(&tutor.named_or_current(name)?)?);
    Ok(true)
}

pub fn skip(tutor: &mut Tutor, name: Option<&str>) -> Result<bool> {
    let lab = tutor.named_or_current(name)?;
    match tutor.leave(&lab)? {
        Some(next) if next.name != lab.name => {
            println!("Left {}. You are on {}.", lab.name, next.name)
        }
        _ => println!("There is no other lab left on your route."),
    }
    Ok(true)
}
