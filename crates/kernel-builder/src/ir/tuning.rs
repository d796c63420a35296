//! The options of rust-cuda's builder that are edits to the IR.

use super::attributes::edit_groups;
use super::edit_lines;

/// Lets `llc` join a multiplication to the addition that follows it.
pub(super) fn allow_fusing(ir: &str) -> String {
    edit_lines(ir, |line| {
        let operation =
            [" = fadd ", " = fsub ", " = fmul "].into_iter().find(|word| line.contains(word))?;
        line.starts_with("  ")
            .then(|| line.replacen(operation, &format!("{operation}contract "), 1))
    })
}

pub(super) fn flush_subnormals(ir: &str) -> String {
    edit_groups(ir, |_, words| {
        words.push(r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#)
    })
}

/// The panic handler ends in the only `exit` that never returns.
pub(super) fn trap_on_panic(ir: &str) -> String {
    ir.replace(r#""exit;""#, r#""trap;""#)
}
