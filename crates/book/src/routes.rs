//! The chapters, the routes through them, and how long each takes.
//!
//! A chapter's minutes are in its `chapter.toml`, and a short route's in `src/routes.toml`.

use crate::contents::{self, Page};
use crate::directives::read;
use anyhow::{Context, Result};
use course::grouped;
use lab::chapters::{self, Chapter};
use lab::{Catalog, Lab};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// The page that describes them.
pub const PAGE: &str = "welcome/routes.md";
/// The route that takes every chapter whole.
const WHOLE: &str = "whole";

/// One part of a route: some of a chapter, or a pause.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stop {
    /// A chapter's folder, or else what the pause is called.
    part: String,
    /// Left out, it means all the chapter's.
    minutes: Option<u64>,
    /// The pages to read after the chapter's first, by their files' stems. None means all of them.
    #[serde(default)]
    pages: Vec<String>,
    /// What to read in a pause.
    #[serde(default)]
    read: String,
    /// For a timetable.
    #[serde(default)]
    lesson: String,
}

/// A stop, with all that is known of it.
struct Row {
    stop: Stop,
    chapter: Option<Chapter>,
    minutes: u64,
    /// All the chapter's pages, in the book's order.
    pages: Vec<Page>,
    labs: Vec<Lab>,
}

impl Row {
    fn is_named(&self, page: &Page) -> bool {
        self.stop.pages.iter().any(|stem| stem == page.stem())
    }

    fn visits(&self, page: &Page) -> bool {
        match page.stem() {
            "index" => true,
            "labs" => !self.labs.is_empty(),
            _ => self.stop.pages.is_empty() || self.is_named(page),
        }
    }

    /// The pages in words, for a page one folder down. A long run of them is given by its ends.
    fn reading(&self) -> String {
        const LONG_RUN: usize = 4;
        if self.stop.pages.is_empty() {
            return if self.chapter.is_some() { "every page" } else { &self.stop.read }.into();
        }
        let link = |page: &Page| format!("[{}](../{})", page.title, page.path);
        let mut parts = Vec::new();
        for run in self.pages.split(|page| !self.is_named(page)) {
            match run {
                [first, .., last] if run.len() >= LONG_RUN => {
                    parts.push(format!("from {} to {}", link(first), link(last)));
                }
                _ => parts.extend(run.iter().map(link)),
            }
        }
        parts.join(" · ")
    }
}

/// A route, as the build's checks and the browser follow it.
#[derive(Serialize)]
pub struct Itinerary {
    pub name: String,
    /// Paths from the top of the book, in order.
    pub pages: Vec<String>,
    labs: Vec<String>,
}

pub fn itineraries(root: &Path) -> Result<Vec<Itinerary>> {
    let mut all = Vec::new();
    for route in Catalog::load()?.routes {
        let mut itinerary = Itinerary { name: route.name, pages: Vec::new(), labs: Vec::new() };
        for row in rows(root, &itinerary.name)? {
            let visited = row.pages.iter().filter(|page| row.visits(page));
            itinerary.pages.extend(visited.map(|page| page.path.clone()));
            itinerary.labs.extend(row.labs.into_iter().map(|lab| lab.name));
        }
        all.push(itinerary);
    }
    Ok(all)
}

fn rows(root: &Path, route: &str) -> Result<Vec<Row>> {
    let (chapters, catalog) = (chapters::all()?, Catalog::load()?);
    let labs = catalog.route(route)?;
    let stops = if route == WHOLE {
        let whole = |chapter: &Chapter| Stop {
            part: chapter.name.clone(),
            minutes: None,
            pages: Vec::new(),
            read: String::new(),
            lesson: String::new(),
        };
        chapters.iter().map(whole).collect()
    } else {
        let mut all: BTreeMap<String, Vec<Stop>> = toml::from_str(&read(root, "src/routes.toml")?)?;
        all.remove(route).with_context(|| format!("src/routes.toml has no route `{route}`"))?
    };
    for lab in &labs {
        let is_visited = stops.iter().any(|stop| stop.part == lab.chapter);
        anyhow::ensure!(is_visited, "`{route}` has the lab `{}`, and not its chapter", lab.name);
    }
    let contents = contents::pages(root)?;
    let row = |stop: Stop| {
        let chapter = chapters.iter().find(|chapter| chapter.name == stop.part).cloned();
        let minutes = (stop.minutes.or(chapter.as_ref().map(|chapter| chapter.about.minutes)))
            .with_context(|| format!("`{}` is no chapter, and has no minutes", stop.part))?;
        let labs = labs.iter().copied().filter(|lab| lab.chapter == stop.part).cloned().collect();
        let pages: Vec<Page> =
            contents.iter().filter(|page| page.folder() == stop.part).cloned().collect();
        for stem in &stop.pages {
            let exists = pages.iter().any(|page| page.stem() == stem);
            anyhow::ensure!(exists, "`{route}` names `{stem}`, which is no page of {}", stop.part);
        }
        Ok(Row { stop, chapter, minutes, pages, labs })
    };
    stops.into_iter().map(row).collect()
}

fn total(rows: &[Row]) -> u64 {
    rows.iter().map(|row| row.minutes).sum()
}

/// `up` leads from the page to the top of the book.
fn link(chapter: &Chapter, up: &str) -> String {
    format!("[{}. {}]({up}{}/index.md)", chapter.number, chapter.title, chapter.name)
}

/// The minutes of a chapter or of a route.
pub fn minutes(root: &Path, name: &str) -> Result<String> {
    Ok(grouped(match chapters::all()?.iter().find(|chapter| chapter.name == name) {
        Some(chapter) => chapter.about.minutes,
        None => total(&rows(root, name)?),
    }))
}

/// A route's hours, to the nearest half.
pub fn hours(root: &Path, route: &str) -> Result<String> {
    let halves = (total(&rows(root, route)?) + 15) / 30;
    Ok(format!("{}{}", halves / 2, if halves % 2 == 1 { "½" } else { "" }))
}

/// Every chapter, for the book's first page.
pub fn overview() -> Result<String> {
    let mut table = String::from("| chapter | by the end, you can | minutes |\n|---|---|--:|");
    for chapter in chapters::all()? {
        let about = &chapter.about;
        table += &format!("\n| {} | {} | {} |", link(&chapter, ""), about.outcome, about.minutes);
    }
    Ok(table)
}

/// What to read and do on a route, for a page one folder down.
pub fn table(root: &Path, route: &str) -> Result<String> {
    let rows = rows(root, route)?;
    let mut table = String::from(match route {
        WHOLE => "| chapter | labs | minutes |\n|---|--:|--:|\n",
        _ => "| chapter | read | labs | minutes |\n|---|---|---|--:|\n",
    });
    for row @ Row { stop, chapter, minutes, labs, .. } in &rows {
        let part = chapter.as_ref().map_or(stop.part.clone(), |chapter| link(chapter, "../"));
        let linked = |lab: &Lab| format!("[`{0}`](../{1}/labs.md#{0})", lab.name, lab.chapter);
        let work = match route {
            WHOLE => labs.len().to_string(),
            _ => format!("{} | {}", row.reading(), listed(labs, linked)),
        };
        table += &format!("| {part} | {work} | {minutes} |\n");
    }
    let labs: usize = rows.iter().map(|row| row.labs.len()).sum();
    let work = if route == WHOLE { format!("**{labs}**") } else { "|".into() };
    Ok(table + &format!("| **in all** | {work} | **{}** |", grouped(total(&rows))))
}

/// A route by the clock, for whoever leads it.
pub fn timetable(root: &Path, route: &str) -> Result<String> {
    let mut table = String::from(
        "| starts | minutes | part | the one thing to learn | labs |\n|---|--:|---|---|---|\n",
    );
    let mut clock = 0;
    for Row { stop, chapter, minutes, labs, .. } in rows(root, route)? {
        let starts = format!("{}:{:02}", clock / 60, clock % 60);
        let part = chapter.map_or(stop.part, |chapter| chapter.title);
        let labs = listed(&labs, |lab| format!("`{}`", lab.name));
        table += &format!("| {starts} | {minutes} | {part} | {} | {labs} |\n", stop.lesson);
        clock += minutes;
    }
    Ok(table + &format!("| | **{clock}** | | | |"))
}

fn listed(labs: &[Lab], show: impl Fn(&Lab) -> String) -> String {
    labs.iter().map(show).collect::<Vec<_>>().join(", ")
}
