//! The glossary's entries, and the links to them: `[occupancy][]`, or `[its lanes][lane]`.

use crate::links;
use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::collections::BTreeMap;

pub const PAGE: &str = "after/glossary.md";

/// A paragraph of the glossary that starts with a name in bold.
#[derive(Default)]
pub struct Term {
    pub name: String,
    /// Its name, and whatever a comment `<!-- also: a, b -->` adds.
    spellings: Vec<String>,
    /// The comment `<!-- everyday -->` marks a word that pages also use in its ordinary sense.
    pub is_everyday: bool,
    /// The pages that explain it.
    pub pages: Vec<String>,
    meaning: String,
    /// Where the entry starts in the glossary's text.
    offset: usize,
}

impl Term {
    /// What follows the `#` in a link to it.
    pub fn id(&self) -> String {
        let name = self.name.to_lowercase();
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("-")
    }

    fn read_comment(&mut self, html: &str) {
        let comment = html.trim_start_matches("<!--").trim_end_matches("-->").trim();
        self.is_everyday |= comment == "everyday";
        if let Some(others) = comment.strip_prefix("also:") {
            self.spellings.extend(others.split(',').map(|other| other.trim().to_owned()));
        }
    }
}

pub struct Glossary {
    pub terms: Vec<Term>,
    /// Each spelling, and the place of its term.
    index: BTreeMap<String, usize>,
}

impl Glossary {
    pub fn parse(text: &str) -> Self {
        let terms = entries(text);
        let mut index = BTreeMap::new();
        for (place, term) in terms.iter().enumerate() {
            index.extend(term.spellings.iter().map(|spelling| (spelling.clone(), place)));
        }
        Self { terms, index }
    }

    /// The term that `words` spell, or its plural. Capitals matter only where the term has them.
    pub fn find(&self, words: &str) -> Option<&Term> {
        let place = [words, &words.to_lowercase()].into_iter().find_map(|words| {
            ["", "s", "es"].iter().find_map(|ending| self.index.get(words.strip_suffix(ending)?))
        });
        Some(&self.terms[*place?])
    }

    /// The glossary's own text, with an anchor at each entry.
    pub fn with_anchors(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for term in self.terms.iter().rev() {
            text.insert_str(term.offset, &format!("<span id=\"{}\"></span>", term.id()));
        }
        text
    }

    /// A page's text, with a definition of each term that it links to. A link's title is the meaning.
    pub fn with_links(&self, page: &str, text: &str) -> String {
        let mut wanted = BTreeMap::new();
        let note_term = |link: BrokenLink| {
            if matches!(link.link_type, LinkType::Reference | LinkType::Collapsed) {
                let term = self.find(&link.reference.replace('`', ""));
                wanted.extend(term.map(|term| (link.reference.to_string(), term)));
            }
            None
        };
        Parser::new_with_broken_link_callback(text, Options::all(), Some(note_term)).for_each(drop);
        let up = links::to_the_top(page);
        let mut text = format!("{text}\n\n");
        for (label, term) in wanted {
            let meaning = term.meaning.replace('\\', "\\\\").replace('"', "\\\"");
            text += &format!("[{label}]: {up}{PAGE}#{} \"{meaning}\"\n", term.id());
        }
        text
    }
}

fn entries(glossary: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut events = Parser::new_ext(glossary, Options::all()).into_offset_iter();
    while let Some((event, span)) = events.next() {
        if event == Event::Start(Tag::Paragraph) && glossary[span.start..].starts_with("**") {
            let events = events.by_ref().map(|(event, _)| event);
            let paragraph = events.take_while(|event| *event != Event::End(TagEnd::Paragraph));
            terms.push(Term { offset: span.start, ..entry(paragraph) });
        }
    }
    terms
}

fn entry<'t>(paragraph: impl Iterator<Item = Event<'t>>) -> Term {
    let mut term = Term::default();
    let mut text = String::new();
    for event in paragraph {
        match event {
            Event::Text(words) | Event::Code(words) if term.pages.is_empty() => text += &words,
            Event::SoftBreak => text.push(' '),
            Event::End(TagEnd::Strong) if term.name.is_empty() => {
                term.name = std::mem::take(&mut text).trim_end_matches('.').to_owned();
                term.spellings = term.name.split(", ").map(String::from).collect();
            }
            Event::InlineHtml(html) => term.read_comment(&html),
            Event::Start(Tag::Link { dest_url, .. }) => {
                let path = dest_url.split('#').next().unwrap_or_default();
                term.pages.extend(links::resolve(PAGE, path));
            }
            _ => {}
        }
    }
    term.meaning = text.trim().trim_end_matches(['(', ' ']).to_owned();
    term
}
