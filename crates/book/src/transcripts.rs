//! What the chapters and `cargo lab run` print, saved so that building the book runs nothing.

use crate::directives::{self, read};
use anyhow::{Context, Result, bail, ensure};
use explorer::as_typed;
use lab::{Verdict, cargo, checker};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const FOLDER: &str = "data/transcripts";
/// Holds each command, after `$ `, and then what it printed.
const RUNS: &str = "runs";

fn load(root: &Path, name: &str) -> Result<String> {
    read(root, &format!("{FOLDER}/{name}.txt"))
        .context("it has not been recorded; run `cargo book record`")
}

/// What a chapter printed under one heading, or before the first if `title` is empty.
pub fn section(root: &Path, chapter: &str, title: &str) -> Result<String> {
    let text = load(root, chapter)?;
    let section = section_of(&text, title).with_context(|| {
        format!("{chapter} printed no section `{title}`; is `cargo book record` due?")
    })?;
    Ok(section.to_owned())
}

pub fn section_of<'t>(printed: &'t str, title: &str) -> Option<&'t str> {
    let rest = match title {
        "" => printed,
        _ => printed.split_once(&format!("== {title} ==\n"))?.1,
    };
    rest.split("\n== ").next()
}

pub fn of_run(root: &Path, arguments: &str) -> Result<String> {
    of_command(root, &as_typed(arguments))
}

/// `arguments` are a lab's name, and the file that holds an answer to it.
pub fn of_answer(root: &Path, arguments: &str) -> Result<String> {
    of_command(root, &format!("judged {arguments}"))
}

/// What the compiler has against this file.
pub fn of_rejected(root: &Path, file: &str) -> Result<String> {
    of_command(root, &format!("rejected {file}"))
}

fn of_command(root: &Path, command: &str) -> Result<String> {
    let text = load(root, RUNS)?;
    let (_, rest) = text
        .split_once(&format!("$ {command}\n"))
        .context("this run has not been recorded; run `cargo book record`")?;
    Ok(rest.split("\n$ ").next().unwrap_or(rest).to_owned())
}

pub fn judged(arguments: &str) -> Result<String> {
    let (name, file) = arguments.split_once(' ').context("name a lab, and then a file")?;
    match checker::check_file(&lab::find(name)?, Path::new(file), checker::TIME_LIMIT)? {
        Verdict::Passed(pass) => Ok(pass.summary),
        Verdict::Failed(reason) => Ok(reason),
        Verdict::NotStarted => bail!("{file} was not checked"),
    }
}

pub fn record(root: &Path, only_check: bool) -> Result<()> {
    let mut drifted = Vec::new();
    let mut written = Vec::new();
    for (name, bytes) in run_everything(root)? {
        let path = format!("{FOLDER}/{name}");
        let is_same_text = read(root, &path).is_ok_and(|saved| saved.as_bytes() == bytes);
        if is_same_text || fs::read(root.join(&path)).is_ok_and(|saved| saved == bytes) {
            continue;
        } else if only_check {
            drifted.push(path);
        } else {
            fs::create_dir_all(root.join(FOLDER))?;
            fs::write(root.join(&path), bytes)?;
            written.push(path);
        }
    }
    // Only now, so that `| head` cannot leave some of them unwritten.
    for path in written {
        println!("wrote {path}");
    }
    ensure!(
        drifted.is_empty(),
        "the programs no longer print what {} say; run `cargo book record`",
        drifted.join(" and ")
    );
    Ok(())
}

/// Each transcript, and each picture that a chapter saved, by its name.
fn run_everything(root: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    // Not this program: Windows cannot replace one that is running.
    let packages = cargo::packages_in("chapters")?.into_iter().chain(["lab".into()]);
    let arguments: Vec<String> = packages.map(|name| format!("--package={name}")).collect();
    let mut programs = cargo::build(&arguments)?;
    programs.retain(|program| program.is_executable);
    let (mut transcripts, mut runs) = (BTreeMap::new(), BTreeMap::new());
    for chapter in programs.iter().filter(|program| program.name.starts_with("ch")) {
        let folder = lab::checker::scratch_dir()?;
        let text = output(folder.path(), &chapter.path, &[], &[0])?;
        transcripts.insert(format!("{}.txt", chapter.name), text.into_bytes());
        let is_picture = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "png" || ending == "svg")
        };
        for saved in files(folder.path())?.into_iter().filter(is_picture) {
            let name = saved.file_name().unwrap_or_default().to_string_lossy().into_owned();
            transcripts.insert(name, fs::read(&saved)?);
        }
    }
    let lab =
        programs.iter().find(|program| program.name == "lab").context("cargo built no `lab`")?;
    for directive in directives::in_all_pages(root)? {
        if let Some(arguments) = directive.strip_prefix("judged ") {
            runs.insert(directive.clone(), judged(arguments)?);
        } else if let Some(file) = directive.strip_prefix("rejected ") {
            runs.insert(directive.clone(), lab::run::complaint(Path::new(file))? + "\n");
        } else if let Some(arguments) = directive.strip_prefix("run ") {
            let words: Vec<&str> =
                directive.split_whitespace().chain(["--device", "sim"]).collect();
            runs.insert(as_typed(arguments), output(root, &lab.path, &words, &[0, 1])?);
        }
    }
    let runs = runs.iter().map(|(command, printed)| format!("$ {command}\n{printed}\n"));
    transcripts.insert(format!("{RUNS}.txt"), runs.collect::<String>().into_bytes());
    Ok(transcripts)
}

/// Runs a program as on a computer with no GPU and no ONNX Runtime.
fn output(folder: &Path, program: &Path, arguments: &[&str], statuses: &[i32]) -> Result<String> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .current_dir(folder)
        .env("COURSE_TRANSCRIPT", "1")
        .env("COURSE_HIDE_GPUS", "1")
        .env("ORT_DYLIB_PATH", "")
        .env("NO_COLOR", "1");
    let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
    if !output.status.code().is_some_and(|code| statuses.contains(&code)) {
        bail!(
            "{} {} failed:\n{}",
            program.display(),
            arguments.join(" "),
            String::from_utf8_lossy(&output.stderr)
        );
    }
    Ok(plain_text::lossy(&output.stdout))
}

/// Every file below `folder`.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let path = entry?.path();
        found.extend(if path.is_dir() { files(&path)? } else { vec![path] });
    }
    Ok(found)
}
