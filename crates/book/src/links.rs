//! Finds links within the book that lead nowhere.

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::collections::BTreeMap;
use std::path::Path;

/// `pages` maps each path below `source_dir` to its Markdown.
pub fn broken(source_dir: &Path, pages: &BTreeMap<String, String>) -> Vec<String> {
    let mut faults = Vec::new();
    for (page, text) in pages {
        let mut undefined = Vec::new();
        // Brackets in prose look like shortcut links, so only `[text][name]` and `[name][]` count.
        let note_undefined = |link: BrokenLink| {
            undefined.extend(
                matches!(link.link_type, LinkType::Reference | LinkType::Collapsed)
                    .then(|| format!("`{}` is not defined", link.reference)),
            );
            None
        };
        let targets =
            Parser::new_with_broken_link_callback(text, Options::all(), Some(note_undefined))
                .filter_map(|event| match event {
                    Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                        Some(dest_url)
                    }
                    _ => None,
                });
        let found: Vec<String> =
            targets.filter_map(|target| fault(source_dir, pages, page, &target)).collect();
        faults
            .extend(found.into_iter().chain(undefined).map(|fault| format!("src/{page}: {fault}")));
    }
    faults
}

fn fault(
    source_dir: &Path,
    pages: &BTreeMap<String, String>,
    page: &str,
    target: &str,
) -> Option<String> {
    if target.contains("://") || target.starts_with("mailto:") {
        return None;
    }
    let (path, heading) = target.split_once('#').unwrap_or((target, ""));
    let Some(resolved) = resolve(page, path) else {
        return Some(format!("the link to {target} leads out of the book"));
    };
    match pages.get(&resolved) {
        Some(text) if heading.is_empty() || headings(text).iter().any(|id| id == heading) => None,
        Some(_) => Some(format!("{resolved} has no heading `{heading}`")),
        None if !resolved.ends_with(".md") && source_dir.join(&resolved).is_file() => None,
        None => Some(format!("the link to {target} leads nowhere")),
    }
}

/// What leads from `page` to the top of the book.
pub fn to_the_top(page: &str) -> String {
    "../".repeat(page.matches('/').count())
}

/// The path, from the top of the book, that a link on `page` leads to.
pub fn resolve(page: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = page.split('/').collect();
    if !path.is_empty() {
        parts.pop();
        for part in path.split('/').filter(|part| *part != ".") {
            if part == ".." {
                parts.pop()?;
            } else {
                parts.push(part);
            }
        }
    }
    Some(parts.join("/"))
}

/// The ids that mdBook gives a page's headings, and those of the glossary's entries.
fn headings(text: &str) -> Vec<String> {
    let (mut ids, mut open) = (Vec::new(), None::<String>);
    for event in Parser::new_ext(text, Options::all()) {
        match event {
            Event::Start(Tag::Heading { id: Some(id), .. }) => ids.push(id.into_string()),
            Event::InlineHtml(html) => {
                let id = html.strip_prefix("<span id=\"").and_then(|rest| rest.strip_suffix("\">"));
                ids.extend(id.map(String::from));
            }
            Event::Start(Tag::Heading { .. }) => open = Some(String::new()),
            Event::Text(words) | Event::Code(words) => {
                open.iter_mut().for_each(|heading| *heading += &words)
            }
            Event::End(TagEnd::Heading(_)) => ids.extend(open.take().map(|heading| {
                heading
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
            })),
            _ => {}
        }
    }
    ids
}
