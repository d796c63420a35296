//! What the reader is told when a kernel cannot be compiled: rustc's messages, and ours in its style.

use crate::error::Error;
use crate::paths::read;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde_json::Value;
use std::path::Path;

/// The lint that `#[kernel]` turns on each parameter's type.
const LAYOUT_LINT: &str = "improper_ctypes";
/// What it says of a type whose fields rustc may reorder. It has other complaints, which do not matter here.
const LOOSE: [&str; 2] = ["unspecified layout", "no representation hint"];

/// Something that a GPU cannot do, at a line of the reader's.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Refusal {
    pub file: String,
    pub line: usize,
    /// What to underline, if not the whole line.
    pub word: String,
    pub title: String,
    pub note: String,
    pub help: &'static str,
}

impl Refusal {
    pub fn into_error(self, root: &Path) -> Error {
        let source = read(&root.join(&self.file)).unwrap_or_default();
        let code = source.lines().nth(self.line.saturating_sub(1)).unwrap_or_default();
        let is_there = !self.word.is_empty() && code.contains(&self.word);
        let word = if is_there { &self.word } else { code.trim() };
        let start = code.find(word).unwrap_or(0);
        let mark = AnnotationKind::Primary.span(start..start + word.len());
        let snippet = Snippet::source(code).path(&self.file).line_start(self.line).annotation(mark);
        let mut group = Level::ERROR.primary_title(&self.title).element(snippet);
        for (level, text) in [(Level::NOTE, &*self.note), (Level::HELP, self.help)] {
            if !text.is_empty() {
                group = group.element(level.message(text));
            }
        }
        Error::Compile(Renderer::plain().render(&[group]))
    }
}

/// A type with no `repr(C)`, within the parameter on this line.
pub(crate) struct Loose {
    pub file: String,
    pub line: u32,
    pub name: String,
}

/// The types with no fixed layout that rustc's JSON `messages` name.
pub(crate) fn loose_types(messages: &[Value]) -> Vec<Loose> {
    let loose = |message: &Value| {
        let rendered = message["rendered"].as_str()?;
        let spans = message["spans"].as_array()?;
        let span = spans.iter().find(|span| span["is_primary"] == true)?;
        LOOSE.iter().find(|words| rendered.contains(**words))?;
        Some(Loose {
            file: span["file_name"].as_str()?.replace('\\', "/"),
            line: span["line_start"].as_u64()? as u32,
            name: message["message"].as_str()?.split('`').nth(3)?.to_owned(),
        })
    };
    messages.iter().filter(|message| is_about_layout(message)).filter_map(loose).collect()
}

fn is_about_layout(message: &Value) -> bool {
    message["code"]["code"] == LAYOUT_LINT
}

/// The messages as rustc would have printed them.
pub(crate) fn rendered(messages: &[Value]) -> String {
    let own = messages.iter().filter(|message| !is_about_layout(message));
    let text: String = own.filter_map(|message| message["rendered"].as_str()).collect();
    let advice = match text.contains("register_attr") {
        true => {
            "\n\nhelp: delete `feature(register_attr)` and `register_attr(nvvm_internal)`. \
                 Rust has dropped them, and kernels no longer need them"
        }
        false => "",
    };
    format!("{}{advice}", text.trim_end())
}

/// If rustc itself crashed, a refusal at the function that it was working on.
pub(crate) fn crash_of_rustc(output: &str, root: &Path, sources: &[String]) -> Option<Refusal> {
    let (_, report) = output.split_once("thread 'rustc'")?;
    let stack = report.split_once("query stack during panic").unwrap_or_default().1;
    let item = stack.split('`').nth(1).unwrap_or_default();
    let name = item.split("::<").next().and_then(|path| path.rsplit("::").next()).unwrap_or(item);
    let find = |file: &String| {
        let text = read(&root.join(file)).ok()?;
        let starts = [format!("fn {name}("), format!("fn {name}<")];
        let at = text.lines().position(|line| starts.iter().any(|start| line.contains(start)))?;
        Some((file.clone(), at + 1))
    };
    let (file, line) = sources.iter().find_map(find).or(Some((sources.first()?.clone(), 1)))?;
    let (note, help) = match report.contains("no larger than 16 bytes") {
        true => (
            "an `extern \"C\"` function cannot take or return a value aligned to more than 16 bytes",
            "pass a reference to it, or leave out `extern \"C\"`",
        ),
        false => ("", REWRITE),
    };
    let title = "rustc cannot compile this for a GPU".into();
    Some(Refusal { file, line, title, note: note.into(), help, ..Refusal::default() })
}

const REWRITE: &str =
    "this is a gap in the compiler, and not a mistake of yours. Write it another way";

/// What `opt` or `llc` said as it failed, at the line that it names, or else at `fallback`.
pub(crate) fn crash_of_llvm(output: &str, sources: &[&str], fallback: (&str, u32)) -> Refusal {
    let place = |file: &&str| {
        let (_, rest) = output.split_once(&format!("{file}:"))?;
        Some((file.to_string(), rest.split([':', ' ', '\n']).next()?.parse().ok()?))
    };
    let (file, line) =
        sources.iter().find_map(place).unwrap_or((fallback.0.into(), fallback.1 as usize));
    // What follows is LLVM's own picture of the instruction.
    let first = output.lines().next().unwrap_or_default();
    let said = first.rsplit("error: ").next().unwrap_or(first).trim_start_matches("LLVM ERROR: ");
    let said = said.split(": 0x").next().unwrap_or_default();
    Refusal {
        file,
        line,
        title: "this cannot be compiled for a GPU".into(),
        note: if said.is_empty() { String::new() } else { format!("LLVM says: {said}") },
        help: REWRITE,
        ..Refusal::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_of_llvm_gets_the_line_that_it_names() {
        let output =
            "LLVM ERROR: Cannot select: 0x55ed: i32 = Odd 0x55ee, k.rs:7:9 @[ k.rs:3:1 ]\nIn";
        let refusal = crash_of_llvm(output, &["other.rs", "k.rs"], ("other.rs", 2));
        assert_eq!((&*refusal.file, refusal.line), ("k.rs", 7));
        assert_eq!(refusal.note, "LLVM says: Cannot select");
        assert_eq!(crash_of_llvm("", &["k.rs"], ("k.rs", 2)).line, 2);
    }
}
