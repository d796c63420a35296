//! The source, as statements to step through and as lines to show.

use serde::Serialize;
use simulator::Location;
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Serialize)]
pub struct Line {
    pub file: String,
    pub number: u32,
    pub text: String,
}

/// A statement's place among the lines of all the files, one after another.
pub type Statement = Range<usize>;

pub struct Source {
    lines: Vec<Line>,
    /// The statement that each line is part of.
    statements: Vec<Statement>,
    /// Each file, and where its lines are.
    files: Vec<(String, Range<usize>)>,
}

impl Source {
    pub fn new(sources: &[(String, String)]) -> Self {
        let (mut lines, mut files) = (Vec::new(), Vec::new());
        for (file, text) in sources {
            let start = lines.len();
            let line = |(text, number): (&str, u32)| Line {
                file: file.clone(),
                number,
                text: text.into(),
            };
            lines.extend(text.lines().zip(1..).map(line));
            files.push((file.clone(), start..lines.len()));
        }
        let mut statements = Vec::new();
        for (_, range) in &files {
            for at in range.clone() {
                let next = lines[at + 1..range.end].iter().map(code).find(|code| !code.is_empty());
                let is_first = statements.len() == at;
                if next.is_none_or(|next| ends_a_statement(code(&lines[at]), next, is_first)) {
                    statements.resize(at + 1, statements.len()..at + 1);
                }
            }
        }
        Self { lines, statements, files }
    }

    pub fn line_at(&self, location: &Location) -> Option<usize> {
        let (_, range) = self.files.iter().find(|(file, _)| *file == location.file)?;
        range.clone().nth(location.line.checked_sub(1)? as usize)
    }

    pub fn statement_at(&self, location: &Location) -> Option<Statement> {
        Some(self.statements[self.line_at(location)?].clone())
    }

    /// Whether it only opens or closes a function or a block. What the compiler puts there is its own.
    pub fn is_frame(&self, statement: &Statement) -> bool {
        let (first, last) =
            (code(&self.lines[statement.start]), code(&self.lines[statement.end - 1]));
        first == "}" || is_attribute(first) || starts_a_function(first) && last.ends_with('{')
    }

    /// The lines of every function that holds one of `used`, each with its place in the source.
    pub fn listing(self, used: &BTreeSet<usize>) -> Vec<(usize, Line)> {
        let mut shown = used.clone();
        for (_, file) in &self.files {
            for start in file.clone().filter(|at| starts_a_function(code(&self.lines[*at]))) {
                let function = start..self.end_of_function(start..file.end);
                if used.range(function.clone()).next().is_some() {
                    shown.extend(function);
                }
            }
        }
        let is_shown = |(at, line): &(usize, Line)| {
            shown.contains(at) && !line.text.trim_start().starts_with("// ANCHOR")
        };
        self.lines.into_iter().enumerate().filter(is_shown).collect()
    }

    /// Where the function that `rest` starts with has closed its braces.
    fn end_of_function(&self, rest: Range<usize>) -> usize {
        let (mut opened, mut closed) = (0, 0);
        for at in rest.clone() {
            let code = code(&self.lines[at]);
            opened += code.matches('{').count();
            closed += code.matches('}').count();
            if closed >= opened && code.ends_with(['}', ';']) {
                return at + 1;
            }
        }
        rest.end
    }
}

/// A line without its comment or its margins.
fn code(line: &Line) -> &str {
    line.text.split("//").next().unwrap_or_default().trim()
}

fn is_attribute(code: &str) -> bool {
    code.starts_with("#[") && code.ends_with(']')
}

fn starts_a_function(code: &str) -> bool {
    let mut words = code.split_whitespace();
    let is_qualifier = |word: &&str| {
        ["pub", "const", "unsafe", "extern", "\"", "#["].iter().any(|start| word.starts_with(start))
    };
    words.find(|word| !is_qualifier(word)) == Some("fn")
}

/// It goes by the ends of lines, as rustfmt breaks them. Where it errs, a statement is two steps.
fn ends_a_statement(code: &str, next: &str, is_first: bool) -> bool {
    if code.is_empty() {
        return is_first;
    }
    let is_arm = code.contains("=>") && code.ends_with(',');
    let is_closed = code.ends_with([';', '{', '}']) || is_arm || is_attribute(code);
    (is_closed && !next.starts_with('.')) || next.starts_with('}')
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "mod device {
    #[kernel]
    pub unsafe fn k(
        a: &[f32],
    ) {
        let sum = a[0]
            // and the next
            + a[1]; // a remark
        if sum > 0.0 {
            f(sum)
        }
    }
    fn unused() {}
}";

    #[test]
    fn a_statement_is_one_step_however_many_lines_it_has() {
        let source = Source::new(&[("k.rs".into(), TEXT.into())]);
        let at = |line| source.statement_at(&Location { file: "k.rs".into(), line }).unwrap();
        assert_eq!([6, 8, 9, 10].map(at), [5..8, 5..8, 8..9, 9..10]);
        let frames: Vec<u32> = (2..=12).filter(|line| source.is_frame(&at(*line))).collect();
        assert_eq!(frames, [2, 3, 4, 5, 11, 12]);
        let listing = source.listing(&[9].into());
        assert_eq!(
            Vec::from_iter(listing.iter().map(|(_, line)| line.number)),
            Vec::from_iter(3..=12)
        );
    }
}
