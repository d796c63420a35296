//! A lab as the book shows it, from the same files as `cargo lab`.

use crate::directives::picture;
use anyhow::Result;
use course::grouped;
use lab::{Lab, LabKind, root, split};
use mdbook_preprocessor::book::{Book, BookItem, Chapter, SectionNumber};

/// Gives each lab a page of its own, under its chapter's page of labs.
pub fn add_pages(book: &mut Book) -> Result<()> {
    let labs = lab::all()?;
    book.for_each_chapter_mut(|list| {
        let is_listed = |lab: &&Lab| list.path == Some(format!("{}/labs.md", lab.chapter).into());
        for (lab, number) in Vec::from_iter(labs.iter().filter(is_listed)).into_iter().zip(1..) {
            let parents = [&list.parent_names[..], std::slice::from_ref(&list.name)].concat();
            let (content, path) =
                (format!("{{{{#lab {}}}}}", lab.name), format!("labs/{}.md", lab.name));
            let mut page = Chapter::new(&lab.title, content, path, parents);
            page.number =
                (list.number.as_ref()).map(|it| SectionNumber::new([&it[..], &[number]].concat()));
            list.sub_items.push(BookItem::Chapter(page));
        }
    });
    Ok(())
}

/// A chapter's labs, each with its task and the ways to do it.
pub fn labs(chapter: &str) -> Result<String> {
    for_each_lab(chapter, |lab| {
        let (name, title, task) = (&lab.name, &lab.title, task(lab)?);
        Ok(format!(
            "## {title} {{#{name}}}\n\n{task}\
             **[Open the lab](../labs/{name}.md)** for its code and hints. At a terminal, it is `cargo lab check {name}`.\n\n"
        ))
    })
}

fn task(lab: &Lab) -> Result<String> {
    let mut text = String::new();
    if lab.core {
        text += "**A core lab.** ";
    }
    if lab.kind == LabKind::Project {
        text += "**[A project](../ch03-kernels/projects.md).** ";
    }
    text += &format!("{}\n\n", split(&lab.skeleton()?).0);
    if let Some(alt) = &lab.picture {
        text += &format!("{}\n\n", picture(&root(), &lab.picture_path(), alt)?);
    }
    Ok(text)
}

/// One lab's page. A script puts an editor in the skeleton's place, where `cargo book` serves it.
pub fn page(lab: &Lab) -> Result<String> {
    let (Lab { name, title, chapter, .. }, path) = (lab, lab.exercise_path());
    let (task, grades, skeleton) = (task(lab)?, grades(lab), split(&lab.skeleton()?).1);
    let hint = |(hint, number): (&String, usize)| folded("hint", &format!("Hint {number}"), hint);
    let hints: String = lab.hints.iter().zip(1..).map(hint).collect();
    Ok(format!(
        "# {title}\n\n{task}{grades}\
         <div class=\"lab\" data-lab=\"{name}\"><div class=\"still\">\n\n\
         Edit `{path}`:\n\n```rust\n{skeleton}\n```\n\n\
         Then check it, or use `cargo lab go {name}` to have each save checked:\n\n\
         ```sh\ncargo lab check {name}\n```\n\n\
         Or edit it, check it and step through it in this page, with [the workbench](../welcome/workbench.md). \
         If you use your own editor, [turn off its AI completion](../welcome/labs.md#turn-off-ai-completion).\n\n\
         </div></div>\n\n{hints}\
         [The solution, and why it works](../solutions/{chapter}.md#{name})\n"
    ))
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

/// A chapter's solutions, each with its reason. They are folded, so that a link shows only its own.
pub fn solutions(chapter: &str) -> Result<String> {
    for_each_lab(chapter, |lab| {
        let ((reason, code), Lab { name, title, .. }) = (split(&lab.solution()?), lab);
        let solution =
            folded("solution", "The solution", &format!("{reason}\n\n```rust\n{code}\n```"));
        Ok(format!("## {title} {{#{name}}}\n\n{solution}[Back to the lab](../labs/{name}.md)\n\n"))
    })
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

fn folded(class: &str, summary: &str, markdown: &str) -> String {
    format!(
        "<details class=\"{class}\"><summary>{summary}</summary>\n\n{markdown}\n\n</details>\n\n"
    )
}
