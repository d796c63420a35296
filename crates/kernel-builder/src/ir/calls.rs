//! Operations that `llc` gets wrong or cannot do, as calls to the device's libraries.

use super::{edit_lines, split_metadata};
use std::collections::BTreeSet;

/// These library functions saturate as `as` does.
const WIDE_CASTS: [(&str, &str); 4] = [
    ("@llvm.fptoui.sat.i128.f32(", "@__fixunssfti("),
    ("@llvm.fptosi.sat.i128.f32(", "@__fixsfti("),
    ("@llvm.fptoui.sat.i128.f64(", "@__fixunsdfti("),
    ("@llvm.fptosi.sat.i128.f64(", "@__fixdfti("),
];

/// A call to put in an instruction's place.
struct Call {
    result: String,
    function: String,
    parameters: String,
    arguments: String,
}

/// `llc` makes `%` into `x - trunc(x / y) * y`, which is wrong once the quotient is large.
pub(super) fn exact_remainders(ir: &str) -> String {
    replace_by_calls(ir, |words| {
        let ["frem", ty @ ("float" | "double"), x, y] = *words else { return None };
        Some(Call {
            result: ty.into(),
            function: if ty == "float" { "__nv_fmodf" } else { "__nv_fmod" }.into(),
            parameters: format!("{ty}, {ty}"),
            arguments: format!("{ty} {x} {ty} {y}"),
        })
    })
}

/// `llc` cannot turn a 128-bit integer into a float.
pub(super) fn wide_integers_to_floats(ir: &str) -> String {
    replace_by_calls(ir, |words| {
        let [cast @ ("uitofp" | "sitofp"), "i128", x, "to", ty @ ("float" | "double")] = *words
        else {
            return None;
        };
        let sign = if cast == "uitofp" { "un" } else { "" };
        let width = if ty == "float" { "sf" } else { "df" };
        Some(Call {
            result: ty.into(),
            function: format!("__float{sign}ti{width}"),
            parameters: "i128".into(),
            arguments: format!("i128 {x}"),
        })
    })
}

/// Nor can it turn a float into one.
pub(super) fn floats_to_wide_integers(ir: &str) -> String {
    let rename = |ir: String, (intrinsic, function): &(&str, &str)| ir.replace(intrinsic, function);
    WIDE_CASTS.iter().fold(ir.to_owned(), rename)
}

/// Replaces each instruction for whose words `call_for` gives a call, and declares what is called.
fn replace_by_calls(ir: &str, call_for: impl Fn(&[&str]) -> Option<Call>) -> String {
    let mut declarations = BTreeSet::new();
    let mut out = edit_lines(ir, |line| {
        let (name, rest) = line.split_once(" = ")?;
        let (operation, metadata) = split_metadata(rest);
        let words: Vec<&str> = operation.split(' ').collect();
        let Call { result, function, parameters, arguments } = call_for(&words)?;
        if !ir.contains(&format!("@{function}(")) {
            declarations.insert(format!("declare {result} @{function}({parameters})\n"));
        }
        Some(format!("{name} = call {result} @{function}({arguments}){metadata}"))
    });
    out.extend(declarations);
    out
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn a_remainder_calls_fmod_which_is_declared_once() {
        expect(
            exact_remainders,
            &[
                "  %a = frem float %x, %y, !dbg !7",
                "  %b = frem double %u, 2.0",
                "declare double @__nv_fmod(double, double)",
            ],
            &[
                "  %a = call float @__nv_fmodf(float %x, float %y), !dbg !7",
                "  %b = call double @__nv_fmod(double %u, double 2.0)",
                "declare double @__nv_fmod(double, double)",
                "declare float @__nv_fmodf(float, float)",
            ],
        );
    }

    #[test]
    fn only_a_wide_integer_needs_a_call_to_become_a_float() {
        expect(
            wide_integers_to_floats,
            &["  %a = uitofp i128 %x to double", "  %b = sitofp i64 %y to float"],
            &[
                "  %a = call double @__floatuntidf(i128 %x)",
                "  %b = sitofp i64 %y to float",
                "declare double @__floatuntidf(i128)",
            ],
        );
    }

    #[test]
    fn a_float_becomes_a_wide_integer_in_the_library() {
        expect(
            floats_to_wide_integers,
            &["  %a = call i128 @llvm.fptosi.sat.i128.f32(float %x)"],
            &["  %a = call i128 @__fixsfti(float %x)"],
        );
    }
}
