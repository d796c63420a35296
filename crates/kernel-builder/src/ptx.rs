//! Tidies `llc`'s output into PTX that is small, readable and the same on every machine.

use crate::ir::Notes;
use kernel_abi::panic::Site;
use kernel_abi::symbol;
use std::collections::{HashMap, HashSet};

const ENTRY_PREFIX: &str = symbol!(entry_prefix);

pub(crate) fn tidy(assembly: &str, sources: &[&str], notes: &Notes, has_lines: bool) -> String {
    let files = own_files(assembly, sources);
    let lines = code_lines(assembly);
    let used_labels: HashSet<&str> = (lines.iter().filter(|line| !line.ends_with(':')))
        .flat_map(|line| line.split(|c| !is_name_part(c)))
        .filter(|word| word.starts_with("$L"))
        .collect();

    let calls_through_pointers = assembly.contains(".callprototype");
    let mut names = Names::default();
    let mut out = String::from("\n");
    let (mut place, mut written_place, mut bounds) = ((0, 0, 0), None, None);
    for line in lines {
        let words: Vec<_> = line.split_whitespace().collect();
        match words[..] {
            [".loc", file, number, column, ..] => {
                let parse = |word: &str| word.trim_end_matches(',').parse().unwrap_or(0);
                match files.get(file) {
                    // Line 0 is code that LLVM merged from several lines; it keeps the one before.
                    Some(_) if number == "0" => {}
                    Some(&file) => place = (file, parse(number), parse(column)),
                    None => place = (0, 0, 0),
                }
                continue;
            }
            [label]
                if label.starts_with("$L")
                    && !used_labels.contains(label.trim_end_matches(':'))
                    && label.ends_with(':') =>
            {
                continue;
            }
            ["{"] if line == "{" => {
                out.extend(bounds.take());
                (place, written_place) = ((0, 0, 0), None);
            }
            [.., ".entry", name] => bounds = launch_bounds(name, notes),
            _ => {}
        }
        let (file, number, column) = place;
        let is_instruction =
            line.ends_with(';') && !words[0].starts_with('.') && line.starts_with('\t');
        if has_lines && is_instruction && file != 0 && written_place != Some(place) {
            out += &format!("\t.loc {file} {number} {column}\n");
            written_place = Some(place);
        }
        if words.contains(&".entry") || words.contains(&".func") {
            out.push('\n');
        }
        let indent = if line.starts_with(['\t', ' ']) { "\t" } else { "" };
        let text = without_16_bit_negation(&words).unwrap_or_else(|| words.join(" "));
        let text = aligned_for_a_tensor_map(text);
        let text = if calls_through_pointers { kept_by_the_driver(text) } else { text };
        let text = text.replace(symbol!(panic_site), &Site::new(file, number).0.to_string());
        out += &format!("{indent}{}\n", names.shorten_all(&text));
    }
    out.push('\n');
    out.extend(
        sources.iter().zip(1..).map(|(path, number)| format!(".file {number} \"{path}\"\n")),
    );
    out
}

/// A tensor map must lie at a multiple of 64 bytes, and rustc passes nothing aligned beyond 16. To any
/// other parameter of that size the difference is harmless.
fn aligned_for_a_tensor_map(line: String) -> String {
    let is_map = line.contains(ENTRY_PREFIX) && line.trim_end_matches(',').ends_with("[128]");
    if is_map { line.replace(".param .align 16 ", ".param .align 64 ") } else { line }
}

/// Calls through pointers, as in formatting, make cycles of functions. For `sm_90` and later, `ptxas` 12.9
/// to 13.4 can crash once it has dropped the last call to one of those. It never drops a visible function.
fn kept_by_the_driver(line: String) -> String {
    if line.starts_with(".func ") { format!(".visible {line}") } else { line }
}

/// Driver 580 takes a negated `i16` never to wrap, and so widens `-i16::MIN` to +32768.
fn without_16_bit_negation(words: &[&str]) -> Option<String> {
    let [operation @ ("neg.s16" | "abs.s16"), to, from] = *words else { return None };
    let from = from.trim_end_matches(';');
    let last = if operation == "neg.s16" {
        format!("mov.b16 {to} t")
    } else {
        format!("max.s16 {to} t, {from}")
    };
    Some(format!("{{ .reg .b16 t; not.b16 t, {from}; add.s16 t, t, 1; {last}; }}"))
}

/// The lines that matter: no comments, and no debug sections or list of files.
fn code_lines(assembly: &str) -> Vec<&str> {
    (assembly.lines())
        .map(|line| line.split("//").next().unwrap_or_default().trim_end())
        .take_while(|line| !line.trim_start().starts_with(".section"))
        .filter(|line| !line.is_empty() && !line.trim_start().starts_with(".file"))
        .collect()
}

/// Maps `llc`'s file numbers to positions in `sources`, counted from 1.
fn own_files<'a>(assembly: &'a str, sources: &[&str]) -> HashMap<&'a str, u32> {
    let declaration = |line: &'a str| {
        let (number, path) = line.trim_start().strip_prefix(".file")?.trim().split_once(' ')?;
        let path = unquote(path).replace('\\', "/");
        // `llc` joins the folder that rustc ran in to the path. Take the longest path that fits.
        let fits = |source: &&str| path == *source || path.ends_with(&format!("/{source}"));
        let best = sources.iter().copied().filter(fits).max_by_key(|source| source.len())?;
        Some((number, sources.iter().position(|source| *source == best)? as u32 + 1))
    };
    assembly.lines().filter_map(declaration).collect()
}

/// Decodes a quoted path, in which `\303` is a byte in octal.
fn unquote(quoted: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), quoted.trim_matches('"'));
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escape.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.extend(code.or(escape.bytes().next()));
        rest = escape.get(if code.is_some() { 3 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

fn launch_bounds(entry: &str, notes: &Notes) -> Option<String> {
    let name = entry.strip_prefix(ENTRY_PREFIX)?.trim_end_matches(['(', ')']);
    let bounds = notes.bounds.iter().find(|bounds| bounds[0] == name)?;
    let directives = [".maxntid", ".minnctapersm", ".explicitcluster\n.reqnctapercluster"]
        .iter()
        .zip(&bounds[1..]);
    Some(directives.map(|(directive, value)| format!("{directive} {value}\n")).collect())
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

/// Swaps mangled names, whose hashes depend on where the course was built, for `name$number`.
#[derive(Default)]
struct Names(HashMap<String, String>);

impl Names {
    fn shorten_all(&mut self, line: &str) -> String {
        let mut out = String::with_capacity(line.len());
        for piece in line.split_inclusive(|c| !is_name_part(c)) {
            let name = piece.trim_end_matches(|c| !is_name_part(c));
            out += &self.shorten(name);
            out += &piece[name.len()..];
        }
        out
    }

    fn shorten(&mut self, name: &str) -> String {
        if let Some(own) =
            name.strip_prefix(ENTRY_PREFIX).or(name.strip_prefix(symbol!(export_prefix)))
        {
            return own.to_owned();
        }
        if !["_R", "_ZN", "alloc_", "anon_", "vtable_", "switch_"]
            .iter()
            .any(|p| name.starts_with(p))
        {
            return name.to_owned();
        }
        let is_parameter = |at: &usize| name[at + "_param_".len()..].parse::<u32>().is_ok();
        let (base, parameter) =
            name.split_at(name.rfind("_param_").filter(is_parameter).unwrap_or(name.len()));
        let number = self.0.len();
        let short = self
            .0
            .entry(base.to_owned())
            .or_insert_with(|| format!("{}${number}", last_word(base)));
        format!("{short}{parameter}")
    }
}

/// The item's own name, without its path or generic arguments.
fn last_word(mangled: &str) -> String {
    // `llc` writes the dots of a mangled name as `_$_`.
    let mangled = mangled.replace("_$_", ".");
    let Ok(path) = rustc_demangle::try_demangle(&mangled) else { return "data".into() };
    let path = format!("{path:#}");
    let path = path.split("::<").next().unwrap_or(&path);
    let is_plain = |word: &&str| {
        word.chars().all(is_name_part) && word.starts_with(|c: char| !c.is_ascii_digit())
    };
    path.rsplit("::").find(is_plain).unwrap_or("function").to_owned()
}
