//! Finds where a route uses a term of the glossary before it is explained or linked.

use crate::glossary::{self, Glossary, Term};
use crate::{directives, links};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use std::collections::{BTreeMap, BTreeSet};

/// The pages that every reader has seen before a route starts.
const WELCOME: [&str; 3] = ["index.md", "welcome/setup.md", "welcome/labs.md"];

/// `pages` maps each path to its Markdown, with its links to terms defined and its directives not
/// yet filled in: listings and output cannot hold a link.
pub fn too_early(
    name: &str,
    route: &[String],
    pages: &BTreeMap<String, String>,
    glossary: &Glossary,
) -> Vec<String> {
    let mut reader = Reader { glossary, known: BTreeSet::new() };
    for page in WELCOME {
        reader.learn_from(page);
    }
    let mut faults = Vec::new();
    for (page, text) in route.iter().filter_map(|page| pages.get_key_value(page)) {
        reader.learn_from(page);
        for (line, term) in reader.read(page, text) {
            faults.push(format!(
                "src/{page}:{line}: the route `{name}` has not explained `{term}` yet; link it, as \
                 `[{term}][]`, or add this page to its entry in the glossary"
            ));
        }
    }
    faults
}

struct Reader<'t> {
    glossary: &'t Glossary,
    /// The names of the terms that have been explained, linked, or complained of once.
    known: BTreeSet<&'t str>,
}

impl<'t> Reader<'t> {
    fn learn(&mut self, is_met: impl Fn(&Term) -> bool) {
        self.known
            .extend(self.glossary.terms.iter().filter(|term| is_met(term)).map(|term| &*term.name));
    }

    fn learn_from(&mut self, page: &str) {
        self.learn(|term| term.pages.iter().any(|explains| explains == page));
    }

    /// A link teaches the term whose entry it leads to, or one that it names and whose page it leads to.
    fn follow(&mut self, page: &str, target: &str, words: &str) {
        let (path, id) = target.split_once('#').unwrap_or((target, ""));
        let Some(path) = links::resolve(page, path) else { return };
        if path == glossary::PAGE {
            self.learn(|term| term.id() == id);
        }
        let named = terms_in(words, self.glossary);
        self.learn(|term| {
            term.pages.contains(&path) && named.iter().any(|other| other.name == term.name)
        });
    }

    /// Each new term, with the line of its paragraph. A link anywhere in that paragraph is in time.
    fn read(&mut self, page: &str, text: &str) -> Vec<(usize, &'t str)> {
        let text = directives::blanked(text);
        let mut unknown = Vec::new();
        let mut prose = String::new();
        let mut link = None;
        let mut is_code = false;
        for (event, span) in Parser::new_ext(&text, Options::all()).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_)) => is_code = true,
                Event::End(TagEnd::CodeBlock) => is_code = false,
                Event::Start(Tag::Link { dest_url, .. }) => link = Some((dest_url, prose.len())),
                Event::End(TagEnd::Link) => {
                    if let Some((target, start)) = link.take() {
                        self.follow(page, &target, &prose.split_off(start));
                        prose.push('.');
                    }
                }
                Event::Text(words) if !is_code => prose += &words,
                Event::Code(_) => prose.push('.'),
                Event::SoftBreak => prose.push(' '),
                Event::End(TagEnd::TableCell | TagEnd::Heading(_)) => prose.push('.'),
                Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Table) => {
                    let line = 1 + text[..span.start].matches('\n').count();
                    for term in terms_in(&std::mem::take(&mut prose), self.glossary) {
                        if !term.is_everyday && self.known.insert(&term.name) {
                            unknown.push((line, &*term.name));
                        }
                    }
                }
                _ => {}
            }
        }
        unknown
    }
}

/// The longest spelling wins, so "bank conflict" is not also a use of "bank".
fn terms_in<'t>(prose: &str, glossary: &'t Glossary) -> Vec<&'t Term> {
    const MOST_WORDS: usize = 3;
    let mut found = Vec::new();
    for phrase in prose.split(|c: char| !c.is_alphanumeric() && !matches!(c, ' ' | '-')) {
        let mut words = &phrase.split_whitespace().collect::<Vec<_>>()[..];
        while !words.is_empty() {
            let starting = |len| Some((len, glossary.find(&words.get(..len)?.join(" "))?));
            let longest = (1..=MOST_WORDS).rev().find_map(starting);
            found.extend(longest.map(|(_, term)| term));
            words = &words[longest.map_or(1, |(len, _)| len)..];
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const GLOSSARY: &str = "# Glossary

**bank.** A part of shared memory. ([Banks](../banks.md))

**bank conflict.** Taking turns. ([Conflicts](../conflicts.md#why))

**coalesced.** <!-- also: coalescing --> Side by side. ([Coalescing](../coalescing.md))

**SM.** A multiprocessor. ([Cores](../cores.md))

**take.** <!-- everyday --> To fetch rows. ([Rows](../rows.md))
";

    /// What is wrong with `text`, as the last page of a route that has been through `earlier`.
    fn faults(earlier: &[(&str, &str)], text: &str) -> Vec<String> {
        let glossary = Glossary::parse(GLOSSARY);
        let all = [earlier, &[("last.md", text)]].concat();
        let route: Vec<String> = all.iter().map(|(page, _)| page.to_string()).collect();
        let linked =
            |(page, text): &(&str, &str)| (page.to_string(), glossary.with_links(page, text));
        too_early("short", &route, &all.iter().map(linked).collect(), &glossary)
    }

    #[test]
    fn a_term_that_comes_too_early_is_named_with_its_line() {
        for (text, line, term) in [
            ("# Title\n\nThe Banks are busy.", 3, "bank"),
            ("A bank\nconflict.", 1, "bank conflict"),
            ("- one\n- **Coalescing** helps", 2, "coalesced"),
            ("| a |\n|---|\n| two SMs |", 1, "SM"),
            ("A bank.\n\nA [bank][].", 1, "bank"),
            ("A bank, as [elsewhere](banks.md).", 1, "bank"),
            ("A [bank](cores.md), and a bank.", 1, "bank"),
        ] {
            let start = format!("src/last.md:{line}: the route `short` has not explained `{term}`");
            let found = faults(&[], text);
            assert!(found.len() == 1 && found[0].starts_with(&start), "{text}: {found:?}");
        }
    }

    #[test]
    fn a_term_may_follow_its_page_or_a_link() {
        for (earlier, text) in [
            (&[("banks.md", "A bank.")][..], "A bank."),
            (&[("first.md", "Two [banks][].")], "A bank."),
            (&[("conflicts.md", "")], "A bank conflict."),
            (&[], "A bank is [one of these][bank]."),
            (&[], "[Shared memory's banks](banks.md).\n\nA bank."),
            (&[], "Take `bank`, the bankers, an sm or {{#figure a/bank}}.\n\n```\nbank\n```"),
        ] {
            assert_eq!(faults(earlier, text), [""; 0], "{text}");
        }
    }
}
