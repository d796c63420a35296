//! Reads the notes that `kernel-support`'s macros leave in the IR.

use super::layouts::Layouts;
use super::{between, edit_lines, exports, safe, types, unescape};
use crate::architecture::{self, ARCHITECTURES};
use crate::compile::Compiled;
use crate::diagnostics::Loose;
use crate::error::{Error, Result};
use kernel_abi::header::{Header, Kernel, Static};
use kernel_abi::marks::BOUNDS;
use kernel_abi::symbol;

const SECTION: &str = concat!("section \"", symbol!(note_section), "\"");

pub(crate) struct Notes {
    /// All but its fingerprint and its sources. It has at least one kernel.
    pub header: Header<'static>,
    /// A kernel's name, then its launch bounds.
    pub bounds: Vec<Vec<String>>,
    /// The newest that is required, as its place in [`ARCHITECTURES`].
    pub architecture: usize,
}

impl Notes {
    /// `ir` is that of `compiled`, with its statics exported.
    pub fn read(ir: &str, compiled: &Compiled) -> Result<Self> {
        let file = &compiled.sources[0];
        let (mut header, mut bounds, mut newest) = (Header::default(), Vec::new(), 0);
        for note in notes(ir) {
            let words: Vec<_> = note.split_whitespace().collect();
            match words[..] {
                [BOUNDS, ..] => bounds.push(words[1..].iter().map(|w| w.to_string()).collect()),
                [symbol!(requires), name] => newest = newest.max(architecture(name, file)?),
                _ => {
                    let part = Header::from_lines(note.lines());
                    header.kernels.extend(part.kernels);
                    header.shared.extend(part.shared);
                    header.constants.extend(part.constants);
                }
            }
        }
        if header.kernels.is_empty() {
            return Err(Error::Compile(format!(
                "error: {file} holds no kernel\n  = help: a kernel is a `pub fn` or a `pub unsafe fn`, with `#[kernel]` above it"
            )));
        }
        header
            .kernels
            .sort_by_key(|kernel| (kernel.file.clone(), kernel.line, kernel.name.clone()));
        compiled
            .loose_types
            .iter()
            .for_each(|loose| add_to_its_kernels(loose, &mut header.kernels));
        for Static { ty, .. } in &mut header.shared {
            *ty = ty.replace("core::mem::maybe_uninit::", "");
        }
        header.shared.sort();
        header.shared.dedup();
        header
            .constants
            .retain(|constant| ir.contains(&format!("\n{}{} = ", exports::PREFIX, constant.name)));
        header.constants.sort();
        header.constants.dedup_by(|later, first| later.name == first.name);
        let layouts = Layouts::of(&compiled.debug_ir);
        for kernel in &header.kernels {
            safe::check_parameters(kernel, &layouts).map_err(|it| it.into_error(&compiled.root))?;
        }
        types::name_for_the_host(&mut header, compiled, &layouts);
        Ok(Self { header, bounds, architecture: newest })
    }

    /// The kernel whose entry a tool's complaint names, or else the first.
    pub fn kernel_named_in(&self, complaint: &str) -> &Kernel {
        let mut words = complaint.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let name = words.find_map(|word| word.strip_prefix(symbol!(entry_prefix)));
        let kernels = &self.header.kernels;
        kernels.iter().find(|kernel| Some(&*kernel.name) == name).unwrap_or(&kernels[0])
    }
}

fn notes(ir: &str) -> impl Iterator<Item = String> {
    let lines = ir.lines().filter(|line| line.contains(SECTION));
    lines.map(|line| unescape(between(line, " c\"", "\\00").unwrap_or_default()))
}

/// Whether a parameter or a constant is more than numbers, and so needs its layout read.
pub(crate) fn has_structs(ir: &str) -> bool {
    notes(ir).any(|note| {
        let Header { kernels, constants, .. } = Header::from_lines(note.lines());
        let elements = kernels
            .iter()
            .flat_map(|kernel| &kernel.parameters)
            .map(|parameter| &parameter.element);
        elements
            .chain(constants.iter().map(|constant| &constant.ty))
            .any(|ty| !types::is_numbers(ty))
    })
}

/// A parameter belongs to the kernel that starts last before it. A generic one is several, on one line.
fn add_to_its_kernels(Loose { file, line, name }: &Loose, kernels: &mut [Kernel]) {
    let is_before = |kernel: &&Kernel| kernel.file == *file && kernel.line <= *line;
    let start = kernels.iter().filter(is_before).map(|kernel| kernel.line).max();
    for kernel in
        kernels.iter_mut().filter(|kernel| kernel.file == *file && Some(kernel.line) == start)
    {
        if kernel.loose_types.iter().all(|(_, known)| known != name) {
            kernel.loose_types.push((*line, name.clone()));
        }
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
    architecture::position(name).ok_or_else(|| {
        let known = ARCHITECTURES.map(|(known, _)| known).join(", ");
        Error::Compile(format!("error: {file} requires `{name}`, which is none of {known}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::expect;
    use kernel_abi::header::Passing;

    #[test]
    fn notes_give_signatures_bounds_and_the_newest_architecture() {
        let ir = [
            r"kernel late 9 k.rs ",
            r"requires sm_80 ",
            r"kernel early 3 k.rs \0Aparam bins slice 4 core::sync::atomic::AtomicU32 \00\00",
            r"bounds early 128 2 ",
            r"requires sm_75 ",
        ]
        .map(|note| format!("@NOTE = constant [9 x i8] c\"{note}\\00\", section \"kernel.note\""));
        let compiled = Compiled { sources: vec!["k.rs".into()], ..Compiled::default() };
        let notes = Notes::read(&ir.join("\n"), &compiled).unwrap();
        let kernels = &notes.header.kernels;
        assert_eq!([&kernels[0].name, &kernels[1].name], ["early", "late"]);
        let bins = &kernels[0].parameters[0];
        assert_eq!((&*bins.element, bins.passing), ("u32", Passing::Slice { writable: true }));
        assert_eq!(notes.bounds, [["early", "128", "2"]]);
        assert_eq!(ARCHITECTURES[notes.architecture].0, "sm_80");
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
