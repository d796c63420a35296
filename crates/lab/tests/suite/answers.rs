//! The checker, on each lab's skeleton, its solution and its wrong answers.

use crate::{expect_text, need_tools};
use anyhow::{Context, Result, bail, ensure};
use lab::{Lab, Verdict, WrongAnswer, checker};
use std::sync::Mutex;
use std::time::Duration;
use testing::Suite;

/// Answers that do not compile, or that upset the process which they run in.
const UNRULY: &[(&str, &str, &str, &str, &str)] = &[
    ("compile_error", "map", "1.8 + 32.0", "1.8 + 32", "error[E0277]"),
    (
        "changed_kernel_signature",
        "zip",
        "share: f32,",
        "share: f32, _more: u8,",
        "must keep its parameters",
    ),
    (
        "launch_with_f64_for_f32",
        "launch",
        "stream.clone_htod(numbers)?",
        "stream.clone_htod(&[1.0f64])?",
        "error[E0277]",
    ),
    ("launch_with_too_few_arguments", "launch", "&input, &mut output", "&input", "error[E0061]"),
    ("renamed_kernel", "map", "fn map", "fn convert", "there is no kernel `map`"),
    (
        "changed_host_signature",
        "query",
        "device: &Device)",
        "device: &Device, _more: u8)",
        "keep its name, parameters and result",
    ),
    (
        "host_panic",
        "query",
        "let threads =",
        "assert!(about.name.is_empty(), \"oh no\"); let threads =",
        "oh no",
    ),
    (
        "early_exit",
        "query",
        "let threads =",
        "std::process::exit(0); let threads =",
        "ended before the check was over",
    ),
    ("endless_host_loop", "query", "let threads =", "loop {} let threads =", "was stopped after"),
];

pub fn add(suite: &mut Suite) -> Result<()> {
    for lab in lab::all()? {
        let (name, counts) = (lab.name.clone(), (lab.wrong.len(), lab.hints.len()));
        suite.test(&format!("lab::{name}::has_hints_and_wrong_answers"), move || {
            ensure!(
                matches!(counts, (2.., 2..=3)),
                "it has {} wrong answers and {} hints",
                counts.0,
                counts.1
            );
            Ok(())
        });
        let page = lab::root().join(lab.page_path());
        let directive = format!("{{{{#labs {}}}}}", lab.chapter);
        suite.test(&format!("lab::{name}::has_a_page"), move || {
            expect_text(&std::fs::read_to_string(page)?, &[&directive])
        });
        let skeleton = lab.clone();
        suite.test(&format!("lab::{name}::skeleton_compiles_and_fails"), move || {
            let reason = rejection(&skeleton, &skeleton.skeleton()?, 60)?;
            ensure!(!reason.contains("aborting due to"), "{reason}");
            Ok(())
        });
        for (wrong, number) in lab.wrong.clone().into_iter().zip(1..) {
            let lab = lab.clone();
            suite.test(&format!("lab::{name}::wrong_answer_{number}"), move || {
                expect_rejected(&lab, &wrong, 60)
            });
        }
        suite.test(&format!("lab::{name}::solution_passes"), move || {
            expect_passed(&lab, &lab.solution()?)
        });
    }
    suite.test("catalog::a_misspelt_key_is_refused", || {
        let text = "format = 2\nroute = []\n[[lab]]\nname = 'a'\ntitle = 'A'\nchapter = 'c'\n\
                    kind = 'host'\nhints = []\n[[lab.wrong]]\nold = ''\nnew = ''\nsays = ''";
        assert_eq!(lab::Catalog::parse(text)?.labs[0].wrong.len(), 1);
        for (right, misspelt) in [("lab.wrong", "lab.wrongs"), ("lab.wrong", "labs.wrong")] {
            ensure!(lab::Catalog::parse(&text.replace(right, misspelt)).is_err(), "{misspelt}");
        }
        Ok(())
    });
    for &(name, lab, old, new, says) in UNRULY {
        let wrong = WrongAnswer { old: old.into(), new: new.into(), says: says.into() };
        suite.test(&format!("checker::{name}"), move || {
            expect_rejected(
                &lab::find(lab)?,
                &wrong,
                if name.starts_with("endless") { 1 } else { 60 },
            )
        });
    }
    Ok(())
}

fn verdict(lab: &Lab, source: &str, seconds: u64) -> Result<Verdict> {
    need_tools()?;
    let folder = checker::scratch_dir()?;
    let file = folder.path().join(format!("{}.rs", lab.name));
    std::fs::write(&file, source)?;
    checker::check_file(lab, &file, Duration::from_secs(seconds))
}

/// A text that has passed is not checked again: a released answer is often today's solution too.
pub fn expect_passed(lab: &Lab, source: &str) -> Result<()> {
    static PASSED: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());
    let answer = (lab.name.clone(), source.to_owned());
    if PASSED.lock().unwrap().contains(&answer) {
        return Ok(());
    }
    match verdict(lab, source, 60)? {
        Verdict::Passed => PASSED.lock().unwrap().push(answer),
        Verdict::Failed(reason) => bail!(reason),
        Verdict::NotStarted => bail!("it was not checked"),
    }
    Ok(())
}

fn rejection(lab: &Lab, source: &str, seconds: u64) -> Result<String> {
    match verdict(lab, source, seconds)? {
        Verdict::Failed(reason) => Ok(reason),
        other => bail!("the verdict is {other:?}"),
    }
}

fn expect_rejected(lab: &Lab, wrong: &WrongAnswer, seconds: u64) -> Result<()> {
    let solution = lab.solution()?;
    let (before, after) = solution
        .rsplit_once(&wrong.old)
        .with_context(|| format!("the solution does not hold `{}`", wrong.old))?;
    let reason = rejection(lab, &format!("{before}{}{after}", wrong.new), seconds)?;
    ensure!(
        wrong.says.starts_with("error[E")
            || wrong.says.contains("keep its name")
            || !reason.contains("aborting due to"),
        "{reason}"
    );
    expect_text(&reason, &[&wrong.says])
}
