//! What `llc` or the driver would fail on, found first so that it gets a message at its line.

use super::{Notes, declared, demangled, lines, pointers, safe, symbol_at};
use crate::diagnostics::Refusal;

/// The functions that the driver itself supplies.
const SYSTEM_CALLS: [&str; 3] = ["@vprintf", "@malloc", "@free"];
/// What every card has, for each module.
const CONSTANT_BYTES: u64 = 64 << 10;

/// The instruction at fault, if it is known; what is wrong; and a way out.
type Fault<'i> = (Option<&'i str>, String, &'static str);

pub(super) fn check(ir: &str, sources: &[&str], notes: &Notes) -> Result<(), Refusal> {
    let fault = (undefined(ir).or_else(|| write_to_constant(ir)))
        .or_else(|| shared_address_in_a_static(ir))
        .or_else(|| too_much_constant(notes))
        .or_else(|| named_as_a_system_call(ir, notes))
        .or_else(|| forbidden_in_a_safe_kernel(ir, notes));
    refuse(fault, ir, sources, notes)
}

/// The optimiser drops a write to constant memory, so one must be found before it runs.
pub(crate) fn before_optimising(ir: &str, sources: &[&str], notes: &Notes) -> Result<(), Refusal> {
    if write_to_constant(ir).is_none() {
        return Ok(());
    }
    let folded = lines::fold_lines(ir, sources);
    refuse(write_to_constant(&folded), &folded, sources, notes)
}

fn refuse(fault: Option<Fault>, ir: &str, sources: &[&str], notes: &Notes) -> Result<(), Refusal> {
    let Some((instruction, title, help)) = fault else { return Ok(()) };
    let first = &notes.header.kernels[0];
    let place = instruction.and_then(|instruction| lines::place_of(instruction, ir, sources));
    let (file, line) = place.unwrap_or((first.file.clone(), first.line as usize));
    Err(Refusal { file, line, title, help, ..Refusal::default() })
}

/// The first instruction that names `symbol`.
fn first_use<'i>(ir: &'i str, symbol: &str) -> Option<&'i str> {
    let names_it =
        |line: &str| line.match_indices('@').any(|(at, _)| symbol_at(&line[at..]) == symbol);
    ir.lines().find(|line| line.starts_with("  ") && names_it(line))
}

fn undefined(ir: &str) -> Option<Fault<'_>> {
    let is_missing = |name: &&str| !name.starts_with("@llvm.") && !SYSTEM_CALLS.contains(name);
    let is_external = |line: &&str| {
        line.starts_with('@') && line.contains(" = external ") && !line.contains(" addrspace(3) ")
    };
    let statics = ir.lines().filter(is_external).map(symbol_at);
    let symbol = declared(ir).chain(statics).find(is_missing)?;
    let title = format!("`{}` is not defined on the GPU", demangled(symbol));
    Some((
        first_use(ir, symbol),
        title,
        "a kernel is linked with no C library, so all that it uses must be Rust",
    ))
}

fn write_to_constant(ir: &str) -> Option<Fault<'_>> {
    let instruction = pointers::write_to_constant(ir)?;
    let help = "only the host can fill constant memory. Have the kernel write to a buffer";
    Some((Some(instruction), "a kernel cannot write to constant memory".into(), help))
}

fn shared_address_in_a_static(ir: &str) -> Option<Fault<'_>> {
    let holder =
        ir.lines().find(|line| line.starts_with('@') && line.contains("(ptr addrspace(3) @"))?;
    let title =
        "a static cannot hold the address of shared memory, which each block has its own of";
    Some((first_use(ir, symbol_at(holder)), title.into(), "take the address inside the kernel"))
}

fn forbidden_in_a_safe_kernel<'i>(ir: &'i str, notes: &Notes) -> Option<Fault<'i>> {
    let (instruction, title, help) = safe::forbidden_instruction(ir, &notes.header.kernels)?;
    Some((Some(instruction), title.into(), help))
}

/// In the PTX, the call would go to the kernel.
fn named_as_a_system_call<'i>(ir: &'i str, notes: &Notes) -> Option<Fault<'i>> {
    let is_taken = |call: &&str| notes.header.kernels.iter().any(|kernel| kernel.name == call[1..]);
    let call = declared(ir).filter(|name| SYSTEM_CALLS.contains(name)).find(is_taken)?;
    let title = format!("this needs the GPU's own `{}`, and a kernel has that name", &call[1..]);
    Some((first_use(ir, call), title, "give the kernel another name"))
}

fn too_much_constant(notes: &Notes) -> Option<Fault<'static>> {
    let bytes: u64 = notes.header.constants.iter().map(|constant| constant.bytes).sum();
    let title = format!(
        "these kernels have {bytes} bytes of constant memory, and the limit is {CONSTANT_BYTES}"
    );
    (bytes > CONSTANT_BYTES).then_some((None, title, "pass the largest table as a slice"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_nothing_defines_is_named() {
        let title = |ir| undefined(ir).map(|(_, title, _)| title);
        assert_eq!(title("declare void @llvm.trap()\ndeclare i32 @vprintf(ptr, ptr)"), None);
        assert_eq!(title("declare void @_ZN1a1bE()").unwrap(), "`a::b` is not defined on the GPU");
        assert_eq!(title("@N = external global i32").unwrap(), "`N` is not defined on the GPU");
    }
}
