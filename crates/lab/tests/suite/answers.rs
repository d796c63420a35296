//! The checker, on each lab's skeleton, its solution and its other answers.

use crate::{expect_text, need_tools};
use anyhow::{Context, Result, bail, ensure};
use lab::variant::Variant;
use lab::{Lab, LabKind, Pass, Verdict, checker};
use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;
use std::time::Duration;
use testing::Suite;

/// These give the device no work of the reader's. Any other check must go through `Trial::case`.
const UNMEASURED: [&str; 5] = ["query", "honest_timing", "cover", "block_size", "fair_benchmark"];

/// A serial answer to a kernel lab takes its indices from this.
const FEW: &str = "
fn few(len: usize) -> impl Iterator<Item = usize> {
    use cuda_std::thread::*;
    let threads = (block_dim_x() * block_dim_y()).min(FEW) as usize;
    let thread = (thread_idx_y() * block_dim_x() + thread_idx_x()) as usize;
    let works = block_idx_x() + block_idx_y() == 0 && thread < threads;
    (if works { thread } else { len }..len).step_by(threads)
}";

type Test = Box<dyn FnOnce(&Lab) -> Result<()> + Send>;

pub fn add(suite: &mut Suite) -> Result<()> {
    for lab in lab::all()? {
        let mut test = |name: &str, test: Test| {
            let lab = lab.clone();
            suite.test(&format!("lab::{}::{name}", lab.name), move || test(&lab));
        };
        test("is_complete", Box::new(is_complete));
        test(
            "skeleton_compiles_and_fails",
            Box::new(|lab| expect_rejected(lab, &lab.skeleton()?, "")),
        );
        test("solution_passes", Box::new(solution_passes));
        for (wrong, number) in lab.wrong.clone().into_iter().zip(1..) {
            let is_rejected =
                move |lab: &Lab| expect_rejected(lab, &wrong.source(lab)?, &wrong.says);
            test(&format!("wrong_answer_{number}"), Box::new(is_rejected));
        }
        for (right, number) in lab.right.clone().into_iter().zip(1..) {
            test(&format!("right_answer_{number}"), Box::new(move |lab| also_passes(lab, &right)));
        }
        if lab.kind != LabKind::Host {
            test("one_thread_is_rejected", Box::new(|lab| serial_is_rejected(lab, "1")));
        }
        if lab.kind != LabKind::Host && !lab.one_warp {
            test("one_warp_is_rejected", Box::new(|lab| serial_is_rejected(lab, "32")));
        }
    }
    suite.test("catalog::a_misspelt_key_is_refused", || {
        let text = "format = 3\nroute = []\n[[lab]]\nname = 'a'\ntitle = 'A'\nchapter = 'c'\n\
                    kind = 'host'\nhints = []\n[[lab.wrong]]\nold = ''\nnew = ''\nsays = ''\n\
                    [[lab.grade]]\nname = 'gold'\nhow = ''\nat_most = { launches = 1 }";
        assert_eq!(lab::Catalog::parse(text)?.labs[0].wrong.len(), 1);
        for (right, misspelt) in
            [("lab.wrong", "lab.wrongs"), ("lab.wrong", "labs.wrong"), ("launches", "lunches")]
        {
            ensure!(lab::Catalog::parse(&text.replace(right, misspelt)).is_err(), "{misspelt}");
        }
        Ok(())
    });
    suite.test("catalog::every_route_has_a_project", || {
        let catalog = lab::Catalog::load()?;
        for route in &catalog.routes {
            let labs = catalog.route(&route.name)?;
            ensure!(labs.iter().any(|lab| lab.kind == LabKind::Project), "{} has none", route.name);
        }
        Ok(())
    });
    Ok(())
}

fn is_complete(lab: &Lab) -> Result<()> {
    ensure!(matches!(lab.hints.len(), 2..=3), "it has {} hints", lab.hints.len());
    ensure!(lab.wrong.len() >= 2, "it has {} wrong answers", lab.wrong.len());
    ensure!(lab.wrong.iter().all(|wrong| !wrong.says.is_empty()), "a wrong answer has no `says`");
    let is_project = lab.kind == LabKind::Project;
    ensure!(!lab.right.is_empty() || !(lab.core || is_project), "it has no other right answer");
    ensure!(is_project != lab.grades.is_empty(), "projects have grades, and other labs do not");
    ensure!(is_project == lab.graded_on.is_some(), "grades need `graded_on`");
    let page = fs::read_to_string(lab::root().join(lab.page_path()))?;
    expect_text(&page, &[&format!("{{{{#labs {}}}}}", lab.chapter)])
}

fn solution_passes(lab: &Lab) -> Result<()> {
    let pass = expect_passed(lab, &lab.solution()?)?;
    ensure!(pass.grades == lab.grades.len(), "it has not the highest grade:\n{}", pass.summary);
    let is_unmeasured = UNMEASURED.contains(&lab.name.as_str());
    expect_text(&pass.summary, &[if is_unmeasured { "no par" } else { "within a quarter of par" }])
}

fn also_passes(lab: &Lab, right: &Variant) -> Result<()> {
    let source = right.source(lab)?;
    ensure!(source != lab.solution()?, "it is the solution");
    let pass = expect_passed(lab, &source)?;
    if let Some(grade) = &right.grade {
        expect_text(&pass.summary, &[&format!("Grade: {grade}")])?;
    }
    expect_text(&pass.summary, &[&right.says])
}

/// It is the rule for all labs that must reject it, and not something in this lab's check.
fn serial_is_rejected(lab: &Lab, threads: &str) -> Result<()> {
    let mut source = lab.serial.as_ref().context("it has no `[lab.serial]`")?.source(lab)?;
    if lab.kind == LabKind::Kernel {
        source += FEW;
    }
    let says = "the result is right, but\ntoo much of it is done one step after another\nthread ";
    expect_rejected(lab, &source.replace("FEW", threads), says)
}

fn verdict(lab: &Lab, source: &str, time_limit: Duration) -> Result<Verdict> {
    need_tools()?;
    let folder = checker::scratch_dir()?;
    let file = folder.path().join(format!("{}.rs", lab.name));
    fs::write(&file, source)?;
    checker::check_file(lab, &file, time_limit)
}

/// A text that has passed is not checked again: a released answer is often today's solution too.
pub fn expect_passed(lab: &Lab, source: &str) -> Result<Pass> {
    static PASSED: Mutex<BTreeMap<(String, String), Pass>> = Mutex::new(BTreeMap::new());
    let answer = (lab.name.clone(), source.to_owned());
    if let Some(pass) = PASSED.lock().unwrap().get(&answer) {
        return Ok(pass.clone());
    }
    match verdict(lab, source, checker::TIME_LIMIT)? {
        Verdict::Passed(pass) => Ok(PASSED.lock().unwrap().entry(answer).or_insert(pass).clone()),
        Verdict::Failed(reason) => bail!(reason),
        Verdict::NotStarted => bail!("it was not checked"),
    }
}

pub fn rejection(lab: &Lab, source: &str, time_limit: Duration) -> Result<String> {
    match verdict(lab, source, time_limit)? {
        Verdict::Failed(reason) => Ok(reason),
        Verdict::Passed(pass) => bail!("it passed:\n{}", pass.summary),
        Verdict::NotStarted => bail!("it was not checked"),
    }
}

/// It must compile, and then fail.
fn expect_rejected(lab: &Lab, source: &str, says: &str) -> Result<()> {
    let reason = rejection(lab, source, checker::TIME_LIMIT)?;
    ensure!(!reason.contains("aborting due to"), "{reason}");
    expect_text(&reason, &[says])
}
