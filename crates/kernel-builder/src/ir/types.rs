//! The types of parameters and constants, as the host must name them.

use super::layouts::Layouts;
use crate::compile::Compiled;
use kernel_abi::header::{Header, Origin, Passing, Type};
use kernel_abi::layout::innermost_number;
use kernel_abi::symbol;

/// The paths by which rustc may name the two 16-bit floats, less the names themselves.
const HALF_PATHS: [&str; 6] = [
    "half::binary16::",
    "half::bfloat::",
    "cuda_std::half::",
    "cuda_std::",
    "kernel_std::",
    "half::",
];
/// The crates whose types the host gets no path to.
const RUNTIME: [&str; 5] =
    ["core::", "cuda_std::", "kernel_std::", "kernel_support::", "adapted_cuda_std::"];

/// Renames each type in `header`, and adds the layouts of those that are more than numbers.
pub(super) fn name_for_the_host(header: &mut Header, compiled: &Compiled, layouts: &Layouts) {
    let mut rename = |name: &mut String, key: &str| {
        let (plain, is_cell) = without_wrappers(name);
        let own = without_crate(&plain, &compiled.name);
        let public = public_path(&compiled.mir, key).map(|path| without_wrappers(path).0);
        let is_runtime = |path: &String| {
            RUNTIME.iter().any(|start| path.trim_start_matches('[').starts_with(start))
        };
        let origin;
        (*name, origin) = match public {
            _ if own != plain => (own, Origin::Kernel),
            Some(path) if path.contains("::") && !is_runtime(&path) => (path, Origin::Dependency),
            _ => (plain, Origin::Runtime),
        };
        if let Some((align, layout)) = layouts.probed(key).filter(|_| !is_numbers(name)) {
            header.types.push(Type { name: name.clone(), origin, align, layout });
        }
        is_cell
    };
    for kernel in &mut header.kernels {
        for (index, parameter) in kernel.parameters.iter_mut().enumerate() {
            let is_cell = rename(&mut parameter.element, &format!("{}_{index}", kernel.name));
            if let Passing::Slice { writable } | Passing::Pointer { writable } =
                &mut parameter.passing
            {
                *writable |= is_cell;
            }
        }
    }
    for constant in &mut header.constants {
        rename(&mut constant.ty, &constant.name);
    }
    header.types.sort();
    header.types.dedup_by(|later, first| later.name == first.name);
}

pub(super) fn is_numbers(ty: &str) -> bool {
    innermost_number(&without_wrappers(ty).0).is_some()
}

/// The type in the probe for `key`. `type_name` gives a path through private modules, which a
/// launcher could not use, but MIR gives a variable's type by a public one.
fn public_path<'m>(mir: &'m str, key: &str) -> Option<&'m str> {
    let (_, body) = mir.split_once(&format!("{}{key}: ", symbol!(type_prefix)))?;
    let line = body.lines().find(|line| line.contains("let mut _0: "))?;
    line.split_once("Probe<")?.1.strip_suffix(">;")
}

/// To the host an atomic or a cell is a plain number, which the kernel may write: that is the `bool`.
fn without_wrappers(ty: &str) -> (String, bool) {
    if let Some((element, len)) = ty.strip_prefix('[').and_then(|rest| rest.rsplit_once("; ")) {
        let (element, is_cell) = without_wrappers(element);
        return (format!("[{element}; {len}"), is_cell);
    }
    let (path, inner) = match ty.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some((path, inner)) => (path, Some(without_wrappers(inner).0)),
        None => (ty, None),
    };
    let name = path.rsplit("::").next().unwrap_or(path);
    let is_half =
        matches!(name, "f16" | "bf16") && HALF_PATHS.contains(&&path[..path.len() - name.len()]);
    let is_library = RUNTIME.iter().any(|start| path.starts_with(start));
    match (name, inner) {
        _ if is_half => (name.into(), false),
        _ if !is_library => (ty.into(), false),
        ("MaybeUninit", Some(inner)) => (inner, false),
        ("Pair", Some(inner)) => (format!("[{inner}; 2]"), false),
        ("Atomic" | "UnsafeCell", Some(inner)) => (inner, true),
        _ => name
            .split_once("Atomic")
            .map_or((ty.into(), false), |(_, number)| (number.to_lowercase(), true)),
    }
}

/// `ty`, with `name::` gone from the start of each path.
fn without_crate(ty: &str, name: &str) -> String {
    let paths = ty.split_inclusive(['<', '[', '(', ' ', '&']);
    paths.map(|path| path.strip_prefix(&format!("{name}::")).unwrap_or(path)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_host_sees_plain_numbers() {
        for (ty, plain, is_cell) in [
            ("core::sync::atomic::AtomicU32", "u32", true),
            ("[core::mem::maybe_uninit::MaybeUninit<half::bfloat::bf16>; 4]", "[bf16; 4]", false),
            ("kernel_support::half::Pair<half::binary16::f16>", "[f16; 2]", false),
            ("kernel::Pair<f32>", "kernel::Pair<f32>", false),
            ("kernel::Atomic", "kernel::Atomic", false),
        ] {
            assert_eq!(without_wrappers(ty), (plain.into(), is_cell));
        }
    }

    #[test]
    fn only_the_crates_own_name_goes() {
        assert_eq!(
            without_crate("kernel::A<my_kernel::kernel::B, kernel::C>", "kernel"),
            "A<my_kernel::kernel::B, C>"
        );
    }
}
