//! Fills in each page's directives, checks its links, and adds links to its neighbours.

use crate::glossary::{self, Glossary};
use crate::{assets, directives, jargon, lab_page, links, maths, routes};
use anyhow::{Result, bail};
use mdbook_preprocessor::book::{Book, Chapter};
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use std::collections::BTreeMap;

const EXPLORER: &str = "class=\"explorer\"";
/// What it becomes where the simulator could not be built.
pub const UNBUILT: &str = "class=\"explorer unbuilt\"";

pub struct Course;

impl Preprocessor for Course {
    fn name(&self) -> &str {
        "course"
    }

    fn run(&self, context: &PreprocessorContext, mut book: Book) -> Result<Book> {
        lab_page::add_pages(&mut book)?;
        let (mut pages, mut errors) = (BTreeMap::new(), Vec::new());
        let glossary = book.chapters().find(|chapter| path(chapter) == glossary::PAGE);
        let glossary = Glossary::parse(glossary.map_or("", |page| &page.content));
        let mut prose = BTreeMap::new();
        for chapter in book.chapters() {
            let page = path(chapter);
            let source = match &*page {
                glossary::PAGE => glossary.with_anchors(&chapter.content),
                _ => chapter.content.clone(),
            };
            prose.insert(page.clone(), glossary.with_links(&page, &source));
            let (text, faults) = directives::expand(&context.root, &source);
            errors.extend(faults.into_iter().map(|fault| format!("src/{page}:{fault}")));
            match maths::render(&glossary.with_links(&page, &text)) {
                Ok(text) => drop(pages.insert(page, text)),
                Err(error) => errors.push(format!("src/{page}: {error:#}")),
            }
        }
        if pages.contains_key(routes::PAGE) {
            let routes = routes::itineraries(&context.root)?;
            for route in &routes {
                errors.extend(jargon::too_early(&route.name, &route.pages, &prose, &glossary));
            }
            assets::put(&context.root, "routes.json", &serde_json::to_vec(&routes)?)?;
        }
        errors.extend(links::broken(&context.root.join(&context.config.book.src), &pages));
        if !errors.is_empty() {
            bail!("the book has {} mistake(s):\n{}", errors.len(), errors.join("\n"));
        }
        assets::scripts(&context.root)?;
        if pages.values().any(|page| page.contains(EXPLORER))
            && let Err(error) = assets::explorer(&context.root)
        {
            eprintln!(
                "warning: the explorers could not be built, so the book has still figures in their place.\n{error:#}"
            );
            pages.values_mut().for_each(|page| *page = page.replace(EXPLORER, UNBUILT));
        }
        let order: Vec<(String, String)> =
            book.chapters().map(|chapter| (path(chapter), title(chapter))).collect();
        book.for_each_chapter_mut(|chapter| {
            if let Some(at) = order.iter().position(|(page, _)| *page == path(chapter)) {
                chapter.content =
                    format!("{}\n\n{}\n", pages[&order[at].0], neighbours(&order, at));
            }
        });
        Ok(book)
    }
}

fn path(chapter: &Chapter) -> String {
    chapter.path.as_ref().map(|path| path.to_string_lossy().replace('\\', "/")).unwrap_or_default()
}

fn title(chapter: &Chapter) -> String {
    chapter
        .number
        .as_ref()
        .map_or(chapter.name.clone(), |number| format!("{number} {}", chapter.name))
}

/// `order` holds each page's path and title.
fn neighbours(order: &[(String, String)], at: usize) -> String {
    let up = links::to_the_top(&order[at].0);
    let link = |neighbour: Option<usize>, rel: &str, word: &str| {
        let (page, title) = order.get(neighbour?)?;
        let (page, title) =
            (page.trim_end_matches(".md"), title.replace('&', "&amp;").replace('<', "&lt;"));
        Some(format!(r#"<a rel="{rel}" href="{up}{page}.html"><small>{word}</small> {title}</a>"#))
    };
    let links =
        [link(at.checked_sub(1), "prev", "← Previous"), link(Some(at + 1), "next", "Next →")];
    format!(
        r#"<nav class="page-links" aria-label="Previous and next page" data-page="{}">{}</nav>"#,
        order[at].0,
        links.into_iter().flatten().collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use std::fs;

    /// Builds a book of three pages, the first of which is `page`, and returns that page's HTML.
    fn build(page: &str) -> anyhow::Result<String> {
        let root = tempfile::tempdir()?;
        fs::create_dir_all(root.path().join("src/part"))?;
        fs::create_dir_all(root.path().join("src/after"))?;
        for (path, text) in [
            ("book.toml", "[build]\nuse-default-preprocessors = false"),
            (
                "src/SUMMARY.md",
                "- [First](part/first.md)\n- [Second page](second.md)\n- [G](after/glossary.md)",
            ),
            (
                "src/after/glossary.md",
                "**warp.** 32 \"lanes\",\nas a `u32`. ([Second](../second.md))",
            ),
            ("src/part/first.md", page),
            ("src/second.md", "# Second\n## A `code` heading?"),
            (
                "code.rs",
                "mod a {\r\n    // ANCHOR: f\r\n    fn shown() {}\r\n    // ANCHOR_END: f\r\n    fn hidden() {}\r\n}\r\n// ANCHOR: open\r\n",
            ),
        ] {
            fs::write(root.path().join(path), text)?;
        }
        Ok(fs::read_to_string(crate::build(root.path())?.join("part/first.html"))?)
    }

    #[test]
    fn a_page_gets_its_code_and_a_titled_link_onward() {
        let html = build("```text\n{{#include code.rs:f}}\n```\n[on](../second.md#a-code-heading)")
            .unwrap();
        assert!(html.contains(">fn shown() {}") && !html.contains("fn hidden"));
        assert!(html.contains(r#"href="../second.html"><small>Next →</small> 2. Second page</a>"#));
    }

    #[test]
    fn a_term_links_to_its_entry_and_shows_its_meaning() {
        let html = build("[Warps][], [these][warp] and `[warp][]`").unwrap();
        let link =
            r#"<a href="../after/glossary.html#warp" title="32 &quot;lanes&quot;, as a u32.">"#;
        let html = html.replace(['“', '”'], "&quot;");
        assert!(
            html.contains(&format!("{link}Warps</a>, {link}these</a> and <code>[warp][]")),
            "{html}"
        );
    }

    #[test]
    fn maths_becomes_mathml_but_not_in_code() {
        let html = build("$a_1 * b_2 * c < d$ and `$x$`").unwrap();
        assert!(
            html.contains("<msub><mi>a</mi><mn>1</mn></msub>") && html.contains("<code>$x$</code>")
        );
        assert!(html.contains("<mo>&lt;</mo>") && !html.contains("<em>"));
    }

    #[test]
    fn whatever_is_missing_fails_the_build_by_name() {
        for (page, expected) in [
            ("\n{{#include gone.rs}}", "src/part/first.md:2: cannot read gone.rs"),
            ("{{#include code.rs:g}}", "code.rs has no anchor `g`"),
            ("{{#include code.rs:open}}", "the anchor `open` in code.rs never ends"),
            ("{{#output ch03-kernels Gone}}", "cargo book record"),
            ("{{#paste code.rs}}", "there is no directive `paste`"),
            ("[x](gone.md)", "the link to gone.md leads nowhere"),
            ("![x](gone.png)", "the link to gone.png leads nowhere"),
            ("[x](../second.md#gone)", "second.md has no heading `gone`"),
            ("[x](../../code.rs)", "leads out of the book"),
            ("$\\nonsense$", "cannot read the maths"),
            ("[x][gone]", "`gone` is not defined"),
            ("[gone][]", "`gone` is not defined"),
            ("[x](../after/glossary.md#gone)", "glossary.md has no heading `gone`"),
        ] {
            let error = format!("{:#}", build(page).unwrap_err());
            assert!(error.contains(expected), "{page}: {error}");
        }
    }
}
