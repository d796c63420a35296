//! The book's pages, as `src/SUMMARY.md` lists them.

use crate::directives::read;
use anyhow::Result;
use pulldown_cmark::{Event, Parser, Tag};
use std::path::Path;

#[derive(Clone)]
pub struct Page {
    /// From the top of the book.
    pub path: String,
    pub title: String,
}

impl Page {
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn stem(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default().trim_end_matches(".md")
    }
}

pub fn pages(root: &Path) -> Result<Vec<Page>> {
    let summary = read(root, "src/SUMMARY.md")?;
    let mut pages = Vec::new();
    for (event, span) in Parser::new(&summary).into_offset_iter() {
        if let Event::Start(Tag::Link { dest_url, .. }) = event {
            let title = summary[span][1..].rsplit_once("](").unwrap_or_default().0;
            pages.push(Page { path: dest_url.into_string(), title: title.into() });
        }
    }
    Ok(pages)
}
