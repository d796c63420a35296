//! The two rules for a safe kernel that Rust's types cannot state.

use super::reach;
use crate::diagnostics::Refusal;
use kernel_abi::contract::Clause;
use kernel_abi::header::{Kernel, Parameter, Passing};
use kernel_abi::symbol;

/// How the IR names a barrier other than `Block`'s own. `cuda_std` and `hopper` call these safe.
const OTHER_BARRIERS: [&str; 5] =
    ["@llvm.nvvm.barrier", "@llvm.nvvm.bar.sync", "\"bar.sync", "\"bar.arrive", "barrier.cluster"];

/// The numbers of which `core` has atomics that a safe kernel may take.
const ATOMIC_INTEGERS: [&str; 6] = ["u32", "i32", "u64", "i64", "usize", "isize"];

/// An instruction by which a safe kernel would meet, or miss, `Block`'s barrier without being counted.
pub(super) fn other_barrier<'i>(ir: &'i str, kernels: &[Kernel]) -> Option<&'i str> {
    let safe = kernels.iter().filter(|kernel| kernel.contract.is_some());
    let entries: Vec<String> =
        safe.map(|kernel| format!("@{}{}", symbol!(entry_prefix), kernel.name)).collect();
    if entries.is_empty() {
        return None;
    }
    let reached = reach::reached(&reach::uses(ir), entries.iter().map(String::as_str).collect());
    let is_barrier =
        |line: &str| line.starts_with(' ') && OTHER_BARRIERS.iter().any(|name| line.contains(name));
    let mut lines = reach::owned_lines(ir);
    lines.find(|(owner, line)| is_barrier(line) && reached.contains(owner)).map(|(_, line)| line)
}

/// Refuses a slice that threads may change, unless its elements are atomic for the whole device.
/// The types must still have the names that rustc gave them.
pub(super) fn check_atomics(kernel: &Kernel) -> Result<(), Refusal> {
    let Some(clauses) = &kernel.contract else { return Ok(()) };
    let is_output = |parameter: &Parameter| {
        (clauses.iter())
            .any(|it| matches!(it, Clause::Output { name, .. } if *name == parameter.name))
    };
    let is_at_fault = |parameter: &&Parameter| {
        parameter.passing == Passing::Slice { writable: true }
            && !is_output(parameter)
            && !is_atomic_for_the_device(&parameter.element)
    };
    match kernel.parameters.iter().find(is_at_fault) {
        None => Ok(()),
        Some(Parameter { name, element, .. }) => Err(Refusal {
            file: kernel.file.clone(),
            line: kernel.line as usize,
            word: name.clone(),
            title: format!("a safe kernel cannot share a slice of `{element}` among its blocks"),
            help: "take `core`'s atomic integers of 32 or 64 bits, or `cuda_std`'s `AtomicF32` or `AtomicF64`",
            ..Refusal::default()
        }),
    }
}

fn is_atomic_for_the_device(ty: &str) -> bool {
    let integer = ty.strip_prefix("core::sync::atomic::Atomic");
    let integer = integer.map(|rest| rest.trim_matches(['<', '>']).to_lowercase());
    integer.is_some_and(|integer| ATOMIC_INTEGERS.contains(&&*integer))
        || matches!(ty, "cuda_std::atomic::AtomicF32" | "cuda_std::atomic::AtomicF64")
}
