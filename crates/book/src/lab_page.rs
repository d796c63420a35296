//! A lab as the book shows it, from the same files as `cargo lab`.

use crate::directives::picture;
use anyhow::Result;
use course::grouped;
use lab::{Lab, LabKind, root, split};

/// A chapter's labs, each with its task, its skeleton and its hints.
pub fn labs(chapter: &str) -> Result<String> {
    for_each_lab(chapter, |lab| Ok(render(lab)? + "\n"))
}

fn render(lab: &Lab) -> Result<String> {
    let (task, skeleton) = split(&lab.skeleton()?);
    let (name, path) = (&lab.name, lab.exercise_path());
    let mut page = format!("## {} {{#{name}}}\n\n", lab.title);
    if lab.core {
        page += "**A core lab.** ";
    }
    if lab.kind == LabKind::Project {
        page += "**[A project](../ch03-kernels/projects.md).** ";
    }
    page += &format!("{task}\n\n");
    if let Some(alt) = &lab.picture {
        page += &format!("{}\n\n", picture(&root(), &lab.picture_path(), alt)?);
    }
    page += &grades(lab);
    page += &format!(
        "Edit `{path}`:\n\n```rust\n{skeleton}\n```\n\n\
         Then check it, or use `cargo lab go {name}` to have each save checked:\n\n```sh\ncargo lab check {name}\n```\n\n"
    );
    for (hint, number) in lab.hints.iter().zip(1..) {
        page += &folded(&format!("Hint {number}"), hint);
    }
    Ok(page
        + &format!("[The solution, and why it works](../solutions/{}.md#{name})\n", lab.chapter))
}

fn grades(lab: &Lab) -> String {
    let Some(case) = &lab.graded_on else { return String::new() };
    let mut table = format!(
        "A pass is enough. [Grades](../findings/judging.md#grades) are counted with {case}:\n\n\
         | grade | how | at most |\n|---|---|---|\n"
    );
    for grade in &lab.grades {
        let bounds =
            grade.bounds().map(|(cost, most)| format!("{}: {}", cost.words, grouped(most)));
        let bounds: Vec<String> = bounds.collect();
        table += &format!("| {} | {} | {} |\n", grade.name, grade.how, bounds.join("; "));
    }
    table + "\n"
}

/// A chapter's solutions, each with its reason.
pub fn solutions(chapter: &str) -> Result<String> {
    let one = |lab: &Lab| {
        let ((reason, code), Lab { name, title, .. }) = (split(&lab.solution()?), lab);
        Ok(format!(
            "## {title} {{#{name}}}\n\n{reason}\n\n```rust\n{code}\n```\n\n[Back to the lab](../{chapter}/labs.md#{name})\n\n"
        ))
    };
    for_each_lab(chapter, one)
}

fn for_each_lab(chapter: &str, section: impl Fn(&Lab) -> Result<String>) -> Result<String> {
    let page = lab::all()?
        .iter()
        .filter(|lab| lab.chapter == chapter)
        .map(section)
        .collect::<Result<String>>()?;
    anyhow::ensure!(!page.is_empty(), "`{chapter}` has no labs");
    Ok(page)
}

fn folded(summary: &str, markdown: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>\n\n")
}
