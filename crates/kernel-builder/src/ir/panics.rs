//! Keeping `core::fmt`, which is thousands of instructions, out of the way to a panic.

use super::{declared, demangled, first_symbol, reach};
use kernel_abi::symbol;
use std::collections::HashSet;

const FORMATTER: &str = concat!("@", symbol!(panic_text));
const BOUNDS_CHECK: &str = concat!("@", symbol!(bounds_check));
const ENTRY_PREFIX: &str = concat!("@", symbol!(entry_prefix));

/// `core` formats the index and the length. Ours puts both numbers in the panic record.
pub(super) fn unformatted_bounds_checks(ir: &str) -> String {
    match declared(ir).find(|name| name.contains("4core9panicking18panic_bounds_check")) {
        Some(symbol) => ir.replace(symbol, BOUNDS_CHECK),
        None => ir.to_owned(),
    }
}

/// Empties the function that formats a panic's message. A message with no values still arrives.
pub(super) fn drop_formatter(ir: &str) -> String {
    let is_formatter =
        |line: &&str| line.starts_with("define ") && first_symbol(line) == Some(FORMATTER);
    let Some((before, rest)) = ir.lines().find(is_formatter).and_then(|line| ir.split_once(line))
    else {
        return ir.to_owned();
    };
    let after = rest.split_once("\n}").map_or("", |(_, after)| after);
    format!("{before}define void {FORMATTER}(ptr, ptr) alwaysinline {{\n  ret void\n}}{after}")
}

/// Empties it if no kernel can reach a `fmt` method otherwise, since then no message has a value.
pub(super) fn drop_unused_formatter(ir: &str) -> String {
    let is_fmt_method = |symbol: &&str| {
        let path = demangled(symbol);
        path.ends_with(">::fmt") && path.contains("core::fmt::")
    };
    if reached_without_formatter(ir).iter().any(is_fmt_method) {
        ir.to_owned()
    } else {
        drop_formatter(ir)
    }
}

fn reached_without_formatter(ir: &str) -> HashSet<&str> {
    let mut uses = reach::uses(ir);
    uses.remove(FORMATTER);
    let entries = uses.keys().copied().filter(|symbol| symbol.starts_with(ENTRY_PREFIX));
    reach::reached(&uses, entries.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    const DISPLAY: &str = r#"@"_ZN42_$LT$u32$u20$as$u20$core..fmt..Display$GT$3fmtE""#;
    const EMPTIED: [&str; 3] =
        ["define void @__kernel_panic_text(ptr, ptr) alwaysinline {", "  ret void", "}"];

    /// A kernel that names `symbol` and panics, and then a formatter, which itself formats a number.
    fn module(symbol: &str) -> Vec<String> {
        vec![
            format!("@table = constant ptr {DISPLAY}"),
            "define ptx_kernel void @__kernel_entry_k() {".into(),
            format!("  call void @__kernel_panic_text(ptr {symbol}, ptr null)"),
            "}".into(),
            "define void @__kernel_panic_text(ptr %info, ptr %message) #1 {".into(),
            format!("  call void {DISPLAY}()"),
            "}".into(),
        ]
    }

    fn expect_emptied(pass: fn(&str) -> String, symbol: &str, is_emptied: bool) {
        let module = module(symbol);
        let before: Vec<&str> = module.iter().map(String::as_str).collect();
        let after = if is_emptied { [&before[..4], &EMPTIED].concat() } else { before.clone() };
        expect(pass, &before, &after);
    }

    #[test]
    fn a_failed_index_goes_to_our_function() {
        expect(
            unformatted_bounds_checks,
            &[
                "  call void @_ZN4core9panicking18panic_bounds_check17h01E(i64 %i)",
                "declare void @_ZN4core9panicking18panic_bounds_check17h01E(i64)",
            ],
            &[
                "  call void @__kernel_bounds_check(i64 %i)",
                "declare void @__kernel_bounds_check(i64)",
            ],
        );
    }

    #[test]
    fn the_optimised_build_never_formats() {
        expect_emptied(drop_formatter, DISPLAY, true);
    }

    #[test]
    fn the_checking_build_formats_only_if_there_is_a_value() {
        expect_emptied(drop_unused_formatter, "@text", true);
        expect_emptied(drop_unused_formatter, DISPLAY, false);
        expect_emptied(drop_unused_formatter, "@table", false);
    }
}
