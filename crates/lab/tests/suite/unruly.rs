//! Whatever an answer does is that lab's verdict, and nothing outlasts the checker.

use crate::answers::rejection;
use crate::tutor::Reader;
use crate::{expect_text, need_tools};
use anyhow::{Result, ensure};
use lab::checker::TIME_LIMIT;
use lab::variant::Variant;
use std::fs::File;
use std::process::Stdio;
use std::time::{Duration, Instant};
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
    ("project_host_error", "life", "board.len()", "board.size()", "error[E0599]"),
    ("project_kernel_error", "life", "neighbours == 3", "neighbours == 3.0", "life.rs:"),
    ("project_open_bracket", "life", "thread::sync_threads();", "{", "unclosed delimiter"),
    (
        "project_kernel_uses_std",
        "life",
        "thread::sync_threads();",
        "std::hint::black_box(0);",
        "Kernels can use only",
    ),
    (
        "project_unmarked_module",
        "life",
        "#[project::kernels]",
        "",
        "the kernels belong in a module",
    ),
    (
        "project_wrong_buffer",
        "life",
        "&mut next, width",
        "&mut stream.alloc::<f32>(1)?, width",
        "error[E0277]",
    ),
    ("project_changed_signature", "life", "generations: u32", "generations: u64", "keep its name"),
    (
        "project_kernel_panic",
        "life",
        "row * width + column) as usize]",
        "row * width + column + 1) as usize]",
        "index out of bounds",
    ),
    (
        "project_kernel_never_ends",
        "whole_program",
        "let full_price",
        "while prices[order] > 0 { thread::sync_threads() } let full_price",
        "error[no-progress]",
    ),
    (
        "project_crash",
        "life",
        "let grid",
        "std::process::abort(); let grid",
        "ended before the check was over",
    ),
    ("endless_project", "life", "let grid", "loop {} let grid", "was stopped after"),
];

pub fn add(suite: &mut Suite) {
    for &(name, lab, old, new, says) in UNRULY {
        suite.test(&format!("checker::{name}"), move || {
            let lab = lab::find(lab)?;
            let answer = Variant { old: Some(old.into()), new: new.into(), ..Variant::default() };
            let limit =
                if name.starts_with("endless") { Duration::from_secs(1) } else { TIME_LIMIT };
            let reason = rejection(&lab, &answer.source(&lab)?, limit)?;
            ensure!(!reason.contains("the-device-half") && !reason.contains("keep!"), "{reason}");
            expect_text(&reason, &[says])
        });
    }
    suite.test("checker::a_judge_ends_when_its_runner_is_killed", killed);
}

/// The endless answer holds a lock on a file, which the system lets go of when its process ends.
fn killed() -> Result<()> {
    need_tools()?;
    let reader = Reader::new()?;
    let lab = lab::find("query")?;
    let path = reader.path("alive");
    let file = File::create(&path)?;
    let endless = format!(
        "let alive = std::fs::File::open({path:?}).unwrap(); \
         alive.lock().unwrap(); loop {{}} let threads ="
    );
    reader.write(&lab.exercise_path(), lab.solution()?.replace("let threads =", &endless))?;
    let is_running = || file.try_lock().map(|()| file.unlock()).is_err();
    let becomes = |wanted: bool, seconds| {
        let deadline = Instant::now() + Duration::from_secs(seconds);
        while is_running() != wanted && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(20));
        }
        is_running() == wanted
    };

    let mut runner = reader.command("check query").stdout(Stdio::null()).spawn()?;
    let has_started = becomes(true, 600);
    runner.kill()?;
    runner.wait()?;
    ensure!(has_started, "the judge never started");
    ensure!(becomes(false, 30), "the judge is still running");
    Ok(())
}
