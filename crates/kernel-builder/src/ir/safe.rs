//! The rules for a safe kernel that Rust's types cannot state.

use super::layouts::Layouts;
use super::{reach, types};
use crate::diagnostics::Refusal;
use kernel_abi::contract::Clause;
use kernel_abi::header::{Kernel, Parameter, Passing};
use kernel_abi::symbol;

/// How the IR names a barrier other than `Block`'s own. `cuda_std` and `hopper` call these safe.
const OTHER_BARRIERS: [&str; 5] =
    ["@llvm.nvvm.barrier", "@llvm.nvvm.bar.sync", "\"bar.sync", "\"bar.arrive", "barrier.cluster"];

/// The numbers of which `core` has atomics that a safe kernel may take.
const ATOMIC_INTEGERS: [&str; 6] = ["u32", "i32", "u64", "i64", "usize", "isize"];

/// An instruction that a safe kernel can reach, and may not use; what is wrong; and a way out.
pub(super) fn forbidden_instruction<'i>(
    ir: &'i str,
    kernels: &[Kernel],
) -> Option<(&'i str, &'static str, &'static str)> {
    let safe = kernels.iter().filter(|kernel| kernel.contract.is_some());
    let entries: Vec<String> =
        safe.map(|kernel| format!("@{}{}", symbol!(entry_prefix), kernel.name)).collect();
    if entries.is_empty() {
        return None;
    }
    let reached = reach::reached(&reach::uses(ir), entries.iter().map(String::as_str).collect());
    let mut lines = reach::owned_lines(ir).filter(|(owner, _)| reached.contains(owner));
    lines.find_map(|(_, line)| fault_of(line).map(|(title, help)| (line, title, help)))
}

fn fault_of(line: &str) -> Option<(&'static str, &'static str)> {
    let has =
        |words: &[&str]| line.starts_with(' ') && words.iter().any(|word| line.contains(word));
    if has(&OTHER_BARRIERS) {
        return Some((
            "a safe kernel cannot use this barrier, which does not count who comes",
            "take a `Block` and call `block.sync`, or make the kernel an `unsafe fn`",
        ));
    }
    (has(&["= atomicrmw ", "= cmpxchg "]) && has(&[", i8 ", ", i16 "])).then_some((
        "a safe kernel cannot use an atomic this narrow, for which a GPU rewrites the bytes beside it",
        "use an `AtomicU32`",
    ))
}

/// Refuses a parameter that the host could fill with more than numbers, or that blocks cannot share.
/// The types must still have the names that rustc gave them.
pub(super) fn check_parameters(kernel: &Kernel, layouts: &Layouts) -> Result<(), Refusal> {
    let Some(clauses) = &kernel.contract else { return Ok(()) };
    for (index, Parameter { name, passing, element, .. }) in kernel.parameters.iter().enumerate() {
        let is_output =
            clauses.iter().any(|it| matches!(it, Clause::Output { name: it, .. } if it == name));
        let is_atomics = *passing == Passing::Slice { writable: true } && !is_output;
        let is_all_numbers = || {
            let layout = layouts.probed(&format!("{}_{index}", kernel.name));
            layout.is_some_and(|(_, layout)| !layout.numbers().contains(&None))
        };
        let (title, help) = match is_atomics {
            true if is_atomic_for_the_device(element) => continue,
            true => (
                format!("a safe kernel cannot share a slice of `{element}` among its blocks"),
                "take `core`'s atomic integers of 32 or 64 bits, or `cuda_std`'s `AtomicF32` or `AtomicF64`",
            ),
            false if types::is_numbers(element) || is_all_numbers() => continue,
            false => (
                format!("a safe kernel cannot take `{element}`, which holds more than numbers"),
                "use numbers, and arrays and structs of them, with no enum, union or reference",
            ),
        };
        let (file, line, word) = (kernel.file.clone(), kernel.line as usize, name.clone());
        return Err(Refusal { file, line, word, title, help, ..Refusal::default() });
    }
    Ok(())
}

fn is_atomic_for_the_device(ty: &str) -> bool {
    let integer = ty.strip_prefix("core::sync::atomic::Atomic");
    let integer = integer.map(|rest| rest.trim_matches(['<', '>']).to_lowercase());
    integer.is_some_and(|integer| ATOMIC_INTEGERS.contains(&&*integer))
        || matches!(ty, "cuda_std::atomic::AtomicF32" | "cuda_std::atomic::AtomicF64")
}
