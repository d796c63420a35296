//! Functions that Rust cannot write, defined here in LLVM IR for the modules that declare them.
//!
//! Most are arithmetic on LLVM's own 16-bit floats, so that `llc` picks the best instruction that
//! the module's architecture has. Their names are a type and an operation: `f16x2_add`.

use super::{edit_lines, first_symbol};
use crate::architecture;
use kernel_abi::symbol;

const PREFIX: &str = concat!("@", symbol!(builtin_prefix));

pub(super) fn define_builtins(ir: &str, architecture: &str) -> String {
    edit_lines(ir, |line| {
        let symbol = first_symbol(line).filter(|_| line.starts_with("declare "))?;
        let (result, parameters, body) = match symbol.strip_prefix(PREFIX)? {
            "architecture" => {
                ("i32", Vec::new(), format!("  ret i32 {}\n", architecture::number(architecture)))
            }
            name => on_halves(name)?,
        };
        let named =
            parameters.iter().zip(["%a", "%b", "%c"]).map(|(ty, name)| format!("{ty} {name}"));
        let parameters = named.collect::<Vec<_>>().join(", ");
        Some(format!("define {result} {symbol}({parameters}) alwaysinline {{\n{body}}}"))
    })
}

/// The result's type, the parameters' types and the body. Halves come and go as their bits.
fn on_halves(name: &str) -> Option<(&'static str, Vec<&'static str>, String)> {
    let (kind, operation) = name.split_once('_')?;
    let (ty, bits) = match kind {
        "f16" => ("half", "i16"),
        "bf16" => ("bfloat", "i16"),
        "f16x2" => ("<2 x half>", "i32"),
        "bf16x2" => ("<2 x bfloat>", "i32"),
        _ => return None,
    };
    let wide = if operation.ends_with("f64") { "double" } else { "float" };
    // Each has its parameters as halves in %x, %y and %z, and leaves its result in %r.
    let (parameters, result, work) = match operation {
        "to_f32" | "to_f64" => (vec![bits], wide, format!("%r = fpext {ty} %x to {wide}")),
        "from_f32" if bits == "i32" => {
            let both = "%one = insertelement <2 x float> poison, float %a, i32 0\n  \
                        %two = insertelement <2 x float> %one, float %b, i32 1";
            (vec![wide; 2], bits, format!("{both}\n  %r = fptrunc <2 x float> %two to {ty}"))
        }
        "from_f32" | "from_f64" => (vec![wide], bits, format!("%r = fptrunc {wide} %a to {ty}")),
        "add" | "sub" | "mul" => (vec![bits; 2], bits, format!("%r = f{operation} {ty} %x, %y")),
        "fma" => {
            (vec![bits; 3], bits, format!("%r = call {ty} @llvm.fma({ty} %x, {ty} %y, {ty} %z)"))
        }
        "eq" | "lt" | "le" => (vec![bits; 2], "i1", format!("%r = fcmp o{operation} {ty} %x, %y")),
        _ => return None,
    };
    let mut body = String::new();
    for (_, (from, to)) in
        parameters.iter().filter(|ty| **ty == bits).zip([("%a", "%x"), ("%b", "%y"), ("%c", "%z")])
    {
        body += &format!("  {to} = bitcast {bits} {from} to {ty}\n");
    }
    body += &match result == bits {
        true => format!("  {work}\n  %bits = bitcast {ty} %r to {bits}\n  ret {bits} %bits\n"),
        false => format!("  {work}\n  ret {result} %r\n"),
    };
    Some((result, parameters, body))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn a_builtin_that_is_declared_gets_its_body() {
        expect(
            |ir| define_builtins(ir, "sm_90a"),
            &[
                "declare noundef i32 @__kernel_builtin_architecture() #3",
                "declare float @__kernel_builtin_bf16_to_f32(i16 zeroext) #3",
                "declare void @other()",
            ],
            &[
                "define i32 @__kernel_builtin_architecture() alwaysinline {",
                "  ret i32 90",
                "}",
                "define float @__kernel_builtin_bf16_to_f32(i16 %a) alwaysinline {",
                "  %x = bitcast i16 %a to bfloat",
                "  %r = fpext bfloat %x to float",
                "  ret float %r",
                "}",
                "declare void @other()",
            ],
        );
    }
}
