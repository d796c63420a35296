//! What the tutor says. `anstream` takes the colours out where they are not wanted.

use super::Tutor;
use crate::catalog::{Lab, LabKind, split};
use crate::progress::Status;
use crate::{Pass, Verdict};
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use course::Table;

pub const BOLD: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const MILD: Style = AnsiColor::Yellow.on_default().bold();

/// Fills each paragraph, and each item of a list, to the terminal's width. Code stays as it is.
fn wrapped(text: &str) -> String {
    let columns = crossterm::terminal::size().map_or(80, |(columns, _)| usize::from(columns));
    let options = textwrap::Options::new(columns.clamp(40, 100) - 1);
    let fill = |text: &str, indent| {
        let words: Vec<&str> = text.split_whitespace().collect();
        textwrap::fill(
            &words.join(" ").replace("**", ""),
            options.clone().subsequent_indent(indent),
        )
    };
    let is_item = |line: &str| {
        line.starts_with("- ") || line.trim_start_matches(char::is_numeric).starts_with(". ")
    };
    let paragraph = |paragraph: &str| {
        let lines: Vec<&str> = paragraph.lines().collect();
        let parts: Vec<String> = if paragraph.starts_with("```") {
            let code = lines.iter().filter(|line| !line.starts_with("```"));
            code.map(|line| format!("    {line}")).collect()
        } else if is_item(paragraph) {
            let items = lines.chunk_by(|_, next| !is_item(next));
            items.map(|item| fill(&item.join(" "), "  ")).collect()
        } else {
            vec![fill(paragraph, "")]
        };
        parts.join("\n")
    };
    text.split("\n\n").map(paragraph).collect::<Vec<_>>().join("\n\n")
}

pub fn task(lab: &Lab) -> Result<String> {
    let (title, name, task) = (&lab.title, &lab.name, wrapped(&split(&lab.skeleton()?).0));
    Ok(format!("{BOLD}{title}{BOLD:#} ({name}, in {})\n\n{task}", lab.chapter))
}

pub fn verdict(lab: &Lab, verdict: &Verdict) -> String {
    let (name, path) = (&lab.name, lab.exercise_path());
    let coloured = |line: &str| match line.split_once(": ") {
        Some((kind, rest)) if kind.starts_with("error") => format!("{BAD}{kind}{BAD:#}: {rest}\n"),
        Some((kind, rest)) if kind.starts_with("warning") => {
            format!("{MILD}{kind}{MILD:#}: {rest}\n")
        }
        _ => format!("{line}\n"),
    };
    match verdict {
        Verdict::Passed(Pass { summary, .. }) => format!("{summary}\n\n{}", passed(lab)),
        Verdict::NotStarted => format!("{MILD}{name}: not started.{MILD:#} Edit {path}"),
        Verdict::Failed(reason) => {
            let reason: String = reason.lines().map(coloured).collect();
            format!("{reason}\n{BAD}{name}: not passed yet.{BAD:#} Edit {path}")
        }
    }
}

pub fn passed(Lab { name, .. }: &Lab) -> String {
    format!("{GOOD}{name}: passed.{GOOD:#} `cargo lab solution {name}` explains ours.")
}

pub fn hints(lab: &Lab, shown: &[String]) -> String {
    let all = lab.hints.len();
    let hint = |(hint, number)| wrapped(&format!("{BOLD}Hint {number} of {all}:{BOLD:#} {hint}"));
    let mut lines: Vec<String> = shown.iter().zip(1..).map(hint).collect();
    if shown.len() == all {
        lines.push(format!("That was the last. `cargo lab solution {}` has the answer.", lab.name));
    }
    lines.join("\n")
}

pub fn solution(lab: &Lab) -> Result<String> {
    let (why, code) = split(&lab.solution()?);
    let path = lab.solution_path();
    Ok(format!("{BOLD}{path}{BOLD:#}\n\n{code}\n\n{BOLD}Why it works{BOLD:#}\n{}", wrapped(&why)))
}

pub fn progress(tutor: &Tutor) -> String {
    const WIDTH: usize = 30;
    let route = tutor.route();
    let (passed, all) = (route.iter().filter(|lab| tutor.is_passed(lab)).count(), route.len());
    let filled = (passed * WIDTH).div_ceil(all.max(1));
    let (done, left) = ("#".repeat(filled), "-".repeat(WIDTH - filled));
    let name = tutor.progress.route.as_ref().map(|name| format!(", on the {name} route"));
    format!("[{GOOD}{done}{GOOD:#}{left}] {passed} of {all} passed{}", name.unwrap_or_default())
}

pub fn list(tutor: &Tutor) -> String {
    let current = tutor.current().map(|lab| lab.name);
    let mut table = Table::new(&["", "lab", "status", "chapter", "title"]);
    for lab in tutor.route() {
        let status = match tutor.progress.status(lab) {
            Status::NotStarted => "-",
            Status::Started => "started",
            Status::Skipped => "skipped",
            Status::Passed => "passed",
        };
        let mark = if Some(&lab.name) == current.as_ref() { ">" } else { "" };
        let core = if lab.core { " (core)" } else { "" };
        let project = if lab.kind == LabKind::Project { " (project)" } else { "" };
        let title = format!("{}{core}{project}", lab.title);
        table.row(&[&mark, &lab.name, &status, &&lab.chapter[..4], &title]);
    }
    table.to_string().replace(" passed ", &format!(" {GOOD}passed{GOOD:#} "))
}
