//! A `no_std` crate gets its square roots from `libm`, which works them out on the bits. Where a
//! function has only one right answer, the GPU's own instruction takes its place.

use super::{demangled, edit_lines, first_symbol};

/// `libm`'s name for each, in `f64`, which is LLVM's too.
const EXACT: [&str; 6] = ["sqrt", "fma", "floor", "ceil", "trunc", "rint"];

pub(super) fn exact_functions(ir: &str) -> String {
    edit_lines(ir, |line| {
        let symbol = first_symbol(line).filter(|symbol| symbol.contains("4libm4math"))?;
        let call = format!("{symbol}(");
        let intrinsic = intrinsic_for(&demangled(symbol))?;
        line.starts_with("  ").then(|| line.replace(&call, &format!("{intrinsic}(")))
    })
}

/// LLVM needs no declaration of it.
fn intrinsic_for(path: &str) -> Option<String> {
    let (_module, function) = path.strip_prefix("libm::math::")?.split_once("::")?;
    let (name, ty) = function.strip_suffix('f').map_or((function, "f64"), |name| (name, "f32"));
    EXACT.contains(&name).then(|| format!("@llvm.{name}.{ty}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn only_a_call_of_an_exact_function_changes() {
        let others = [
            "define float @_ZN4libm4math4sqrt5sqrtfE(float %x) {",
            "  store ptr @_ZN4libm4math4sqrt5sqrtfE, ptr %p",
            "  %b = call float @_ZN4libm4math4sinf4sinfE(float %x)",
        ];
        expect(exact_functions, &others, &others);
        expect(
            exact_functions,
            &["  %a = call float @_ZN4libm4math4sqrt5sqrtfE(float %x), !dbg !7"],
            &["  %a = call float @llvm.sqrt.f32(float %x), !dbg !7"],
        );
    }
}
