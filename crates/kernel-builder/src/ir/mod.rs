//! The passes that make rustc's IR right for a GPU. Each is a function from text to text, with a
//! test beside it. rustc and LLVM print one item a line, in a fixed form.

mod attributes;
mod builtins;
mod calls;
mod exports;
mod layouts;
mod libm;
mod lines;
mod memory;
mod notes;
mod panics;
mod pointers;
mod reach;
mod refusals;
mod safe;
mod spaces;
mod tuning;
mod types;

pub(crate) use lines::name_files;
pub(crate) use notes::{Notes, has_structs};
pub(crate) use refusals::before_optimising;

use crate::builder::Flavour;
use crate::compile::Tuning;
use crate::diagnostics::Refusal;

type Pass = fn(&str) -> String;

/// Passes over the kernel's own IR, which decide what is linked in.
const BEFORE_LINKING: &[Pass] = &[
    notes::drop_notes,
    exports::export_statics,
    calls::exact_remainders,
    calls::wide_integers_to_floats,
    calls::floats_to_wide_integers,
    panics::unformatted_bounds_checks,
];

/// Passes over the linked module, for both builds and then for each.
const AFTER_LINKING: &[Pass] = &[
    attributes::drop_targets,
    libm::exact_functions,
    attributes::mark_convergent,
    lines::directives_only,
    memory::fence_atomics,
    memory::compiler_fences,
];
const OPTIMISED: &[Pass] =
    &[panics::drop_formatter, attributes::inline_panics, memory::widen_copies];
const CHECKING: &[Pass] = &[panics::drop_unused_formatter];

pub(crate) fn before_linking(ir: &str, tuning: &Tuning) -> String {
    let ir = run(BEFORE_LINKING, ir.to_owned());
    if tuning.fuses { tuning::allow_fusing(&ir) } else { ir }
}

pub(crate) fn after_linking(
    ir: &str,
    flavour: Flavour,
    architecture: &str,
    tuning: &Tuning,
) -> Result<String, Refusal> {
    let placed = spaces::place_statics(&builtins::define_builtins(ir, architecture), flavour)?;
    let own = if flavour == Flavour::Optimised { OPTIMISED } else { CHECKING };
    let mut passes = [AFTER_LINKING, own].concat();
    passes.extend(tuning.flushes_subnormals.then_some(tuning::flush_subnormals as Pass));
    passes.extend(tuning.traps.then_some(tuning::trap_on_panic as Pass));
    Ok(run(&passes, placed))
}

pub(crate) fn after_optimising(
    ir: &str,
    sources: &[&str],
    notes: &Notes,
) -> Result<String, Refusal> {
    let folded = lines::fold_lines(ir, sources);
    refusals::check(&folded, sources, notes)?;
    Ok(pointers::lower_local_atomics(&folded))
}

fn run(passes: &[Pass], ir: String) -> String {
    passes.iter().fold(ir, |ir, pass| pass(&ir))
}

/// Replaces each line for which `edit` gives another.
fn edit_lines(ir: &str, mut edit: impl FnMut(&str) -> Option<String>) -> String {
    let mut out = String::with_capacity(ir.len());
    for line in ir.lines() {
        out += edit(line).as_deref().unwrap_or(line);
        out.push('\n');
    }
    out
}

/// Replaces each `@symbol` for which `edit` gives other text.
fn edit_symbols(mut text: &str, edit: impl Fn(&str) -> Option<String>) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some(at) = text.find('@') {
        let symbol = symbol_at(&text[at..]);
        out += &text[..at];
        out += edit(symbol).as_deref().unwrap_or(symbol);
        text = &text[at + symbol.len()..];
    }
    out + text
}

/// An instruction, and the `, !name …` that may follow it.
fn split_metadata(line: &str) -> (&str, &str) {
    line.split_at(line.find(", !").unwrap_or(line.len()))
}

/// An instruction's `, !dbg …`, for those that take its place.
fn debug_place(line: &str) -> &str {
    line.find(", !dbg").map_or("", |at| &line[at..])
}

/// The functions that a module names and does not define.
fn declared(ir: &str) -> impl Iterator<Item = &str> {
    ir.lines().filter(|line| line.starts_with("declare ")).filter_map(first_symbol)
}

/// The Rust path of an `@symbol`.
fn demangled(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol[1..].trim_matches('"')))
}

/// The text between the first `opening` and the next `closing`.
fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    Some(text.split_once(opening)?.1.split_once(closing)?.0)
}

/// The `@name` or `@"name"` that `text` starts with.
fn symbol_at(text: &str) -> &str {
    let end = match text.strip_prefix("@\"") {
        Some(rest) => rest.find('"').map(|at| at + 3),
        None => text[1..]
            .find(|c: char| !c.is_ascii_alphanumeric() && !"_.$-".contains(c))
            .map(|at| at + 1),
    };
    &text[..end.unwrap_or(text.len())]
}

/// The first symbol on a line.
fn first_symbol(line: &str) -> Option<&str> {
    line.find('@').map(|at| symbol_at(&line[at..]))
}

/// Decodes the inside of a quoted string, where `\0A` is a byte and `\\` a backslash.
fn unescape(text: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = escape.get(if code.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
#[track_caller]
fn expect(pass: impl Fn(&str) -> String, before: &[&str], after: &[&str]) {
    assert_eq!(pass(&before.join("\n")).lines().collect::<Vec<_>>(), after);
}
