//! Reads the notes that `kernel-support`'s macros leave in the IR.

use super::{between, edit_lines, unescape};
use crate::error::{Error, Result};
use kernel_abi::header::{Header, Kernel, Parameter, Passing, Shared};
use kernel_abi::marks::BOUNDS;
use kernel_abi::symbol;

const SECTION: &str = concat!("section \"", symbol!(note_section), "\"");

/// Each architecture that a module may name, with the PTX version that is written for it.
const ARCHITECTURES: [(&str, u32); 7] = [
    ("sm_70", 63),
    ("sm_75", 65),
    ("sm_80", 70),
    ("sm_86", 71),
    ("sm_89", 78),
    ("sm_90", 80),
    ("sm_90a", 80),
];

pub(crate) struct Notes {
    /// In the order of the source.
    pub kernels: Vec<Kernel>,
    pub shared: Vec<Shared>,
    /// A kernel's name, then its launch bounds.
    pub bounds: Vec<Vec<String>>,
    pub architecture: &'static str,
    pub ptx_version: u32,
}

impl Notes {
    pub fn read(ir: &str, file: &str) -> Result<Self> {
        let (mut kernels, mut bounds, mut newest) = (Vec::new(), Vec::new(), 0);
        let mut shared = Vec::new();
        for line in ir.lines().filter(|line| line.contains(SECTION)) {
            let note = unescape(between(line, " c\"", "\"").unwrap_or_default());
            let note = note.trim_end_matches('\0');
            let words: Vec<_> = note.split_whitespace().collect();
            match words[..] {
                [BOUNDS, ..] => bounds.push(words[1..].iter().map(|w| w.to_string()).collect()),
                [symbol!(requires), name] => newest = newest.max(architecture(name, file)?),
                _ => {
                    let header = Header::from_lines(note.lines());
                    kernels.extend(header.kernels);
                    shared.extend(header.shared);
                }
            }
        }
        if kernels.is_empty() {
            return Err(Error::Compile(format!(
                "error: {file} holds no kernel\n  = help: a kernel is a `pub unsafe fn` with `#[kernel]` above it"
            )));
        }
        kernels.sort_by_key(|kernel| (kernel.file.clone(), kernel.line, kernel.name.clone()));
        for parameter in kernels.iter_mut().flat_map(|kernel| &mut kernel.parameters) {
            as_the_host_sees(parameter);
        }
        for Shared { ty, .. } in &mut shared {
            *ty = ty.replace("core::mem::maybe_uninit::", "");
        }
        shared.sort();
        shared.dedup();
        let (architecture, ptx_version) = ARCHITECTURES[newest];
        Ok(Self { kernels, shared, bounds, architecture, ptx_version })
    }
}

/// Once the notes have been read nothing need keep them, and so they do not reach the PTX.
pub(super) fn drop_notes(ir: &str) -> String {
    edit_lines(ir, |line| {
        let keeps = line.starts_with("@llvm.used ") || line.starts_with("@llvm.compiler.used ");
        keeps.then(String::new)
    })
}

fn architecture(name: &str, file: &str) -> Result<usize> {
    ARCHITECTURES.iter().position(|(known, _)| *known == name).ok_or_else(|| {
        let known = ARCHITECTURES.map(|(known, _)| known).join(", ");
        Error::Compile(format!("error: {file} requires `{name}`, which is none of {known}"))
    })
}

/// To the host an atomic or a cell is a plain number that the kernel may write.
fn as_the_host_sees(parameter: &mut Parameter) {
    let element = parameter.element.as_str();
    let (path, inner) = match element.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some((path, inner)) => (path, Some(inner)),
        None => (element, None),
    };
    let is_library = path.starts_with("core::") || path.starts_with("cuda_std::");
    let (element, is_cell) = match (path.rsplit("::").next().unwrap_or(path), inner) {
        _ if !is_library => (element.replace("kernel::", ""), false),
        ("MaybeUninit", Some(inner)) => (inner.to_owned(), false),
        ("Atomic" | "UnsafeCell", Some(inner)) => (inner.to_owned(), true),
        (name, _) => match name.split_once("Atomic") {
            Some((_, number)) => (number.to_lowercase(), true),
            None => (element.to_owned(), false),
        },
    };
    parameter.element = element;
    if let Passing::Slice { writable } | Passing::Pointer { writable } = &mut parameter.passing {
        *writable |= is_cell;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;

    #[test]
    fn notes_give_signatures_bounds_and_the_newest_architecture() {
        let ir = [
            r"kernel late 9 k.rs ",
            r"requires sm_80 ",
            r"kernel early 3 k.rs \0Aparam bins slice 4 core::sync::atomic::AtomicU32 \00\00",
            r"bounds early 128 2 ",
            r"requires sm_75 ",
        ]
        .map(|note| format!("@NOTE = constant [9 x i8] c\"{note}\", section \"kernel.note\""));
        let notes = Notes::read(&ir.join("\n"), "k.rs").unwrap();
        assert_eq!([&notes.kernels[0].name, &notes.kernels[1].name], ["early", "late"]);
        let bins = &notes.kernels[0].parameters[0];
        assert_eq!((&*bins.element, bins.passing), ("u32", Passing::Slice { writable: true }));
        assert_eq!(notes.bounds, [["early", "128", "2"]]);
        assert_eq!(notes.architecture, "sm_80");
    }

    #[test]
    fn nothing_keeps_the_notes() {
        expect(
            drop_notes,
            &["@llvm.used = appending global [1 x ptr] [ptr @NOTE]", "@x = global i32 0"],
            &["", "@x = global i32 0"],
        );
    }
}
