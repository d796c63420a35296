//! Accesses that depend on where their pointer comes from. They are found once all is inlined.

use super::{debug_place, split_metadata};
use std::collections::HashSet;

/// An instruction that reads or writes through a pointer.
struct Access<'i> {
    /// Such as `%x`; empty for a store.
    result: &'i str,
    /// The parts between its commas. The first starts with the operation.
    parts: Vec<&'i str>,
    pointer: &'i str,
}

impl<'i> Access<'i> {
    fn parse(line: &'i str) -> Option<Self> {
        let code = split_metadata(line.strip_prefix("  ")?).0;
        let (result, rest) = code.split_once(" = ").unwrap_or(("", code));
        let at = match rest.split(' ').next()? {
            "load" | "store" => 1,
            "atomicrmw" | "cmpxchg" => 0,
            "call" if rest.contains(" @llvm.mem") => {
                let arguments = operands(rest.split_once(" @llvm.mem")?.1.split_once('(')?.1);
                return Some(Self { result, parts: vec![rest], pointer: arguments.first()? });
            }
            _ => return None,
        };
        let parts = operands(rest);
        Some(Self { result, pointer: parts.get(at)?, parts })
    }

    fn operation(&self) -> &str {
        self.parts[0].split(' ').next().unwrap_or_default()
    }
}

/// Splits at the commas that are in no brackets.
fn operands(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_between = |letter: char| {
        depth += i32::from("([{<".contains(letter)) - i32::from(")]}>".contains(letter));
        letter == ',' && depth == 0
    };
    text.split(is_between).map(str::trim).collect()
}

/// The `%names` in some text.
fn values(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '(', ')']).filter(|word| word.starts_with('%'))
}

/// The pointers of one function that certainly point where some of them are known to.
struct Origin<'i> {
    values: HashSet<&'i str>,
    /// What a pointer has in its text if it points there and is a constant.
    mark: Option<&'i str>,
}

impl<'i> Origin<'i> {
    fn holds(&self, operand: &str) -> bool {
        self.mark.is_some_and(|mark| operand.contains(mark))
            || values(operand).next().is_some_and(|value| self.values.contains(value))
    }

    /// Takes in the pointer that `line` makes, if it is made from ours alone.
    fn follow(&mut self, line: &'i str) {
        let Some((result, rest)) = split_metadata(line.trim_start()).0.split_once(" = ") else {
            return;
        };
        let from = match rest.split(' ').next() {
            Some("getelementptr") => 1..2,
            Some("addrspacecast") => 0..1,
            Some("select") => 1..3,
            _ => return,
        };
        if operands(rest).get(from).is_some_and(|parts| parts.iter().all(|part| self.holds(part))) {
            self.values.insert(result);
        }
    }
}

/// A GPU has no atomics on a thread's own variables. No other thread can see those, so plain
/// loads and stores do the same.
pub(super) fn lower_local_atomics(ir: &str) -> String {
    if !ir.contains("atomic") && !ir.contains("cmpxchg") {
        return ir.to_owned();
    }
    let mut local = Origin { values: HashSet::new(), mark: None };
    let mut out = String::with_capacity(ir.len());
    for (number, line) in ir.lines().enumerate() {
        if let Some((_, parameters)) =
            line.strip_prefix("define ").and_then(|rest| rest.split_once('('))
        {
            let copied = operands(parameters).into_iter().filter(|part| part.contains(" byval("));
            local.values = copied.filter_map(|part| values(part).last()).collect();
        } else if line.contains(" = alloca ") {
            local.values.extend(values(line).next());
        } else if !local.values.is_empty() {
            local.follow(line);
        }
        let access = Access::parse(line).filter(|access| local.holds(access.pointer));
        match access.and_then(|access| plainly(&access, &format!("%plain.{number}"))) {
            Some(lines) => {
                let place =
                    debug_place(line).split(", !").nth(1).map(|place| format!(", !{place}"));
                let place = place.unwrap_or_default();
                out.extend(lines.iter().map(|line| format!("  {line}{place}\n")));
            }
            None => out.extend([line, "\n"]),
        }
    }
    out
}

/// The instructions that do what an atomic one does. Their own values' names start with `name`.
fn plainly(access: &Access, name: &str) -> Option<Vec<String>> {
    let (start, end) = (access.pointer.find("ptr ")?, access.pointer.find('%')?);
    let address = values(access.pointer).next()?;
    let (result, pointer) = (access.result, format!("{}{address}", &access.pointer[start..end]));
    let words = |at: usize| access.parts.get(at).map(|part| part.split(' ').collect::<Vec<_>>());
    match (access.operation(), &words(0)?[..], &words(1)?[..]) {
        ("load", [_, "atomic", .., ty], _) => {
            Some(vec![format!("{result} = load {ty}, {pointer}")])
        }
        ("store", [_, "atomic", .., ty, value], _) => {
            Some(vec![format!("store {ty} {value}, {pointer}")])
        }
        ("atomicrmw", [_, "volatile", operation, ..] | [_, operation, ..], [ty, value, ..]) => {
            let new = match *operation {
                "xchg" => format!("freeze {ty} {value}"),
                "add" | "sub" | "and" | "or" | "xor" | "nand" => {
                    format!("{} {ty} {result}, {value}", operation.trim_start_matches('n'))
                }
                "max" | "min" => {
                    format!("call {ty} @llvm.s{operation}({ty} {result}, {ty} {value})")
                }
                "umax" | "umin" => {
                    format!("call {ty} @llvm.{operation}({ty} {result}, {ty} {value})")
                }
                _ => return None,
            };
            let stored = match *operation {
                "nand" => format!("xor {ty} {name}.new, -1"),
                _ => format!("freeze {ty} {name}.new"),
            };
            Some(vec![
                format!("{result} = load {ty}, {pointer}"),
                format!("{name}.new = {new}"),
                format!("{name} = {stored}"),
                format!("store {ty} {name}, {pointer}"),
            ])
        }
        ("cmpxchg", _, [ty, expected]) => {
            let (new, pair) = (words(2)?.get(1)?.to_string(), format!("{{ {ty}, i1 }}"));
            Some(vec![
                format!("{name}.old = load {ty}, {pointer}"),
                format!("{name}.same = icmp eq {ty} {name}.old, {expected}"),
                format!("{name} = select i1 {name}.same, {ty} {new}, {ty} {name}.old"),
                format!("store {ty} {name}, {pointer}"),
                format!("{name}.pair = insertvalue {pair} poison, {ty} {name}.old, 0"),
                format!("{result} = insertvalue {pair} {name}.pair, i1 {name}.same, 1"),
            ])
        }
        _ => None,
    }
}

/// The first instruction that writes to constant memory.
pub(super) fn write_to_constant(ir: &str) -> Option<&str> {
    let mark = "ptr addrspace(4) ";
    let mut constant = Origin { values: HashSet::new(), mark: Some(mark) };
    ir.contains(mark).then_some(())?;
    ir.lines().find(|line| {
        if line.starts_with("define ") {
            constant.values.clear();
        }
        constant.follow(line);
        Access::parse(line)
            .is_some_and(|access| access.operation() != "load" && constant.holds(access.pointer))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn only_an_atomic_on_a_local_variable_becomes_plain() {
        let start = [
            "define void @k(ptr %out) {",
            "  %n = alloca [8 x i8]",
            "  %p = getelementptr i8, ptr %n, i64 4",
        ];
        let shared = "  %b = atomicrmw add ptr %out, i32 1 monotonic, align 4";
        expect(
            lower_local_atomics,
            &[
                &start[..],
                &["  %a = atomicrmw nand ptr %p, i32 3 monotonic, align 4, !dbg !7", shared],
            ]
            .concat(),
            &[
                &start[..],
                &[
                    "  %a = load i32, ptr %p, !dbg !7",
                    "  %plain.3.new = and i32 %a, 3, !dbg !7",
                    "  %plain.3 = xor i32 %plain.3.new, -1, !dbg !7",
                    "  store i32 %plain.3, ptr %p, !dbg !7",
                    shared,
                ],
            ]
            .concat(),
        );
    }

    #[test]
    fn keeping_a_constants_address_is_no_write_to_it() {
        let lines = [
            "  %p = getelementptr float, ptr addrspacecast (ptr addrspace(4) @W to ptr), i64 %i",
            "  store ptr %p, ptr %slot, align 8",
            "  %x = load float, ptr %p, align 4",
            "  store float %x, ptr %p, align 4",
        ];
        assert_eq!(write_to_constant(&lines[..3].join("\n")), None);
        assert_eq!(write_to_constant(&lines.join("\n")), Some(lines[3]));
    }
}
