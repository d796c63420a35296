//! `{{#name arguments}}`: everything in a page that comes from a real file or a real run.
//!
//! `docs/book.md` lists them. Paths are from the top of the course.

use crate::{charts, explorers, lab_page, origin, quiz, routes, transcripts};
use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use course::recorded::Recorded;
use course::timing::{show, verdict};
use std::fmt;
use std::ops::Range;
use std::path::Path;

pub struct Directive<'p> {
    pub name: &'p str,
    pub arguments: &'p str,
    span: Range<usize>,
}

/// As it stands between its braces, without the `#`.
impl fmt::Display for Directive<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.name, self.arguments)
    }
}

/// The text of each directive in the pages and the quizzes.
pub fn in_all_pages(root: &Path) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for path in transcripts::files(&root.join("src"))? {
        if path.extension().is_some_and(|ending| ending == "md") || path.ends_with("quiz.toml") {
            all.extend(find(&plain_text::read(path)?).map(|directive| directive.to_string()));
        }
    }
    Ok(all)
}

pub fn find(page: &str) -> impl Iterator<Item = Directive<'_>> {
    page.match_indices("{{#").map(|(start, _)| {
        let rest = &page[start + 3..];
        let inside = rest.split_once("}}").map_or(rest, |(inside, _)| inside);
        let (name, arguments) = inside.trim().split_once(' ').unwrap_or((inside, ""));
        Directive {
            name,
            arguments: arguments.trim(),
            span: start..page.len().min(start + inside.len() + 5),
        }
    })
}

/// The page with a full stop in place of each directive.
pub fn blanked(page: &str) -> String {
    let mut text = page.to_owned();
    for directive in find(page).collect::<Vec<_>>().into_iter().rev() {
        text.replace_range(directive.span.start..directive.span.end.min(text.len()), ".");
    }
    text
}

/// The page with its directives filled in, and a `line: message` for each that could not be.
pub fn expand(root: &Path, page: &str) -> (String, Vec<String>) {
    let (mut text, mut faults, mut done) = (String::new(), Vec::new(), 0);
    for directive in find(page) {
        text += page.get(done..directive.span.start).unwrap_or_default();
        match fill(root, &directive) {
            Ok(filling) => text += &filling,
            Err(error) => faults.push(format!(
                "{}: {error:#}",
                page[..directive.span.start].matches('\n').count() + 1
            )),
        }
        done = directive.span.end;
    }
    (text + &page[done..], faults)
}

fn fill(root: &Path, directive: &Directive) -> Result<String> {
    let (&Directive { name, arguments, .. }, whole) = (directive, directive.to_string());
    let printed = |caption: &str, text: &str| printed(&whole, caption, text);
    let (first, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
    let recorded = || Recorded::parse(&read(root, "data/recorded.json")?);
    Ok(match name {
        "include" => include(root, arguments)?,
        "output" => printed("Output", &transcripts::section(root, first, rest)?),
        "gpu-output" => printed(
            "Output on a real GPU",
            &transcripts::section(root, &format!("gpu/{first}"), rest)?,
        ),
        "run" => format!(
            "```sh\n{}\n```\n\n{}",
            explorer::as_typed(arguments),
            printed("Output", &transcripts::of_run(root, arguments)?)
        ),
        "judged" => printed("The checker says", &transcripts::of_answer(root, arguments)?),
        "rejected" => printed("The compiler says", &transcripts::of_rejected(root, arguments)?),
        "figure" if first.contains('/') => show(recorded()?.time(first)?).replace(' ', "\u{a0}"),
        "figure" if first == "card" => recorded()?.card_of(rest)?.to_owned(),
        "figure" => recorded()?.about(first)?.to_owned(),
        "verdict" => verdict(recorded()?.time(first)?, recorded()?.time(rest)?),
        "rate" => recorded()?.show_rate(first)?.replace(' ', "\u{a0}"),
        "share" => recorded()?.share(first, rest)?,
        "chart" | "roofline" => {
            let charts::Chart { svg, caption } = charts::of_directive(root, &whole, None)?;
            let (whole, caption) = (charts::escape(&whole), charts::escape(&caption));
            format!(
                "<figure data-chart=\"{whole}\">{svg}<figcaption>{caption}</figcaption></figure>"
            )
        }
        "sweep" => crate::sweep::of_directive(root, arguments)?,
        "picture" => picture(root, first, rest)?,
        "ptx" => format!("```text\n{}\n```", kernel_ptx(root, first, rest)?),
        "svg" => format!(
            "<figure>{}</figure>",
            read(root, arguments)?.lines().map(str::trim).collect::<Vec<_>>().join(" ")
        ),
        "labs" => lab_page::labs(arguments)?,
        "lab" => lab_page::page(&lab::find(arguments)?)?,
        "solutions" => lab_page::solutions(arguments)?,
        "chapters" => routes::overview()?,
        "minutes" => routes::minutes(root, arguments)?,
        "lab-count" => lab::Catalog::load()?.route(arguments)?.len().to_string(),
        "hours" => routes::hours(root, arguments)?,
        "route" => routes::table(root, arguments)?,
        "timetable" => routes::timetable(root, arguments)?,
        "quiz" => quiz::render(root, arguments)?,
        "explore" => explorers::kernel(root, arguments)?,
        "playground" => explorers::playground(root)?,
        "clone" => origin::how_to_clone(root),
        "occupancy" => explorers::occupancy(arguments)?,
        "choose-route" => "<div class=\"route-chooser\"></div>".into(),
        "progress" => "<div class=\"progress\"></div>".into(),
        _ => bail!("there is no directive `{name}`"),
    })
}

pub fn read(root: &Path, path: &str) -> Result<String> {
    plain_text::read(root.join(path)).with_context(|| format!("cannot read {path}"))
}

/// A PNG or an SVG from outside `src/`, which mdBook would not copy.
pub fn picture(root: &Path, path: &str, alt: &str) -> Result<String> {
    ensure!(!alt.is_empty(), "say what {path} shows, after its path");
    let bytes = std::fs::read(root.join(path)).with_context(|| format!("cannot read {path}"))?;
    let (data, alt) = (BASE64_STANDARD.encode(bytes), charts::escape(alt));
    let format = if path.ends_with(".svg") { "svg+xml" } else { "png" };
    Ok(format!("<img class=\"picture\" alt=\"{alt}\" src=\"data:image/{format};base64,{data}\">"))
}

/// A script offers to run the `directive` again, where `cargo book` serves the page.
fn printed(directive: &str, caption: &str, text: &str) -> String {
    let directive = charts::escape(directive);
    format!(
        "<div class=\"printed\" data-rerun=\"{directive}\"><p>{caption}</p>\n\n```text\n{}\n```\n\n</div>",
        text.trim_matches('\n')
    )
}

/// `path`, or `path:anchor` for the lines from `ANCHOR: anchor` to `ANCHOR_END: anchor`.
fn include(root: &Path, argument: &str) -> Result<String> {
    let (path, anchor) =
        argument.split_once(':').map_or((argument, None), |(path, anchor)| (path, Some(anchor)));
    let text = read(root, path)?;
    let mut lines: Vec<&str> = text.lines().collect();
    if let Some(anchor) = anchor {
        let position = |mark: &str| {
            lines.iter().position(|line| line.trim_end().ends_with(&format!("{mark}: {anchor}")))
        };
        let start =
            position("ANCHOR").with_context(|| format!("{path} has no anchor `{anchor}`"))?;
        let end = position("ANCHOR_END")
            .filter(|end| *end > start)
            .with_context(|| format!("the anchor `{anchor}` in {path} never ends"))?;
        lines = lines[start..end].to_vec();
    }
    lines.retain(|line| !line.contains("ANCHOR: ") && !line.contains("ANCHOR_END: "));
    let indents = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len());
    let indent = indents.min().with_context(|| format!("{argument} is empty"))?;
    Ok(lines
        .iter()
        .map(|line| line.get(indent..).unwrap_or_default())
        .collect::<Vec<_>>()
        .join("\n")
        .trim_end()
        .to_owned())
}

/// One kernel of a committed module, without its line numbers.
fn kernel_ptx(root: &Path, module: &str, kernel: &str) -> Result<String> {
    let text = read(root, &format!("kernels/ptx/{module}.ptx"))?;
    let from_entry = text.lines().skip_while(|line| !line.contains(&format!(".entry {kernel}(")));
    let lines: Vec<&str> =
        from_entry.take_while(|line| *line != "}").filter(|line| !line.contains(".loc ")).collect();
    ensure!(!lines.is_empty(), "the module {module} has no kernel `{kernel}`");
    Ok(lines.join("\n").replace('\t', "    ") + "\n}")
}
