//! Keeps the statics that the host may fill or read, under their own names.

use super::{between, edit_lines, edit_symbols, symbol_at, unescape};
use kernel_abi::marks::Placement;
use kernel_abi::symbol;
use std::collections::HashMap;

pub(super) const PREFIX: &str = concat!("@", symbol!(export_prefix));

/// Those are the `no_mangle` statics, and each `static mut` in constant memory whose name no other has.
pub(super) fn export_statics(ir: &str) -> String {
    let mut by_name: HashMap<String, Vec<&str>> = HashMap::new();
    for line in ir.lines().filter(|line| line.starts_with('@')) {
        if let Some(name) = exported_name(line) {
            by_name.entry(name).or_default().push(symbol_at(line));
        }
    }
    by_name.retain(|name, symbols| symbols.len() == 1 && name.is_ascii());
    if by_name.is_empty() {
        return ir.to_owned();
    }
    let new: HashMap<_, _> = by_name.iter().map(|(name, symbols)| (symbols[0], name)).collect();
    let rename = |symbol: &str| new.get(symbol).map(|name| format!("{PREFIX}{name}"));
    edit_lines(ir, |line| Some(edit_symbols(line, rename)))
}

fn exported_name(line: &str) -> Option<String> {
    let symbol = &symbol_at(line)[1..];
    // The words before its type say how it is linked, and whether it can change.
    let words: Vec<_> =
        line.split(' ').skip(2).take_while(|word| word.starts_with(char::is_lowercase)).collect();
    let is_hidden =
        ["private", "internal", "external", "appending"].iter().any(|word| words.contains(word));
    let is_plain = symbol.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let has_own_name =
        is_plain && !is_hidden && !symbol.starts_with("_R") && !symbol.starts_with("_ZN");
    let section = between(line, ", section \"", "\"").map(unescape).unwrap_or_default();
    match Placement::from_section(&section) {
        Some(Placement { space: "shared", .. }) => None,
        _ if has_own_name => Some(symbol.into()),
        Some(placement) if words.contains(&"global") => Some(placement.name.into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn what_the_host_can_fill_or_name_is_exported() {
        let line = |symbol: &str, kind: &str, name: &str| {
            format!(
                r#"@{symbol} = {kind} [4 x i8] zeroinitializer, section "kernel.constant:{name}:3:k.rs""#
            )
        };
        let private = [
            line("_R2", "constant", "FIXED"),
            line("_R3", "global", "TWICE"),
            line("_R4", "global", "TWICE"),
        ];
        let private = private.each_ref().map(String::as_str);
        expect(
            export_statics,
            &[
                &[
                    &line("_R1", "internal global", "W"),
                    "@COUNT = global i32 0",
                    "  call void @f(ptr @_R1)",
                ],
                &private[..],
            ]
            .concat(),
            &[
                &[
                    &line("__kernel_export_W", "internal global", "W"),
                    "@__kernel_export_COUNT = global i32 0",
                    "  call void @f(ptr @__kernel_export_W)",
                ],
                &private[..],
            ]
            .concat(),
        );
    }
}
