//! The comment lines at the top of a module: where it came from, and its kernels' signatures.
//!
//! ```text
//! // Made by kernel-builder. Edit the source, not this file.
//! // fingerprint 5f0c…
//! // source basics.rs
//! // kernel double 12 basics.rs
//! // param input slice 4 f32
//! // shared TILE 64 [[f32; 4]; 4]
//! // constant WEIGHTS 16 [f32; 4]
//! // type kernel 4 {8|a@0:f32,b@4:i32} Pair
//! ```

use crate::contract::{Clause, SAFE, WANTS};
use crate::layout::Layout;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// The first word of the line that starts a kernel's signature.
pub const KERNEL: &str = "kernel";
/// The first word of a parameter's line.
pub const PARAMETER: &str = "param";
/// The first word of the line that gives the type of a static in shared memory.
pub const SHARED: &str = "shared";
/// The first word of the line for a static in constant memory that the host can fill.
pub const CONSTANT: &str = "constant";
const TYPE: &str = "type";
const LOOSE: &str = "loose";
const FINGERPRINT: &str = "fingerprint";
const SOURCE: &str = "source";

/// What a module says of itself. For PTX from another compiler it is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Header<'p> {
    /// A hash of the sources, and of the flags that they were built with.
    pub fingerprint: Option<&'p str>,
    /// The Rust files that it was made from, the first of which declares the others.
    pub sources: Vec<&'p str>,
    /// In the order of the source.
    pub kernels: Vec<Kernel>,
    /// Sorted, with no two alike.
    pub shared: Vec<Static>,
    /// The statics in constant memory that the host can fill, sorted.
    pub constants: Vec<Static>,
    /// The types of parameters and constants, other than numbers and arrays of them. Sorted.
    pub types: Vec<Type>,
}

/// A type that crosses between the host and the device.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type {
    /// As a parameter's line has it.
    pub name: String,
    /// Where it is declared.
    pub origin: Origin,
    /// Its alignment, in bytes.
    pub align: u64,
    /// Its size and its fields.
    pub layout: Layout,
}

/// Where a type is declared, and so whether the host can name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// Beside the kernels. Its name is its path from the top of their file or crate.
    Kernel,
    /// In `core` or `cuda_std`, or in a crate that `cuda_std` passes on.
    Runtime,
    /// In a dependency of the kernel crate. Its name is a public path, from that crate's name.
    Dependency,
}

impl Origin {
    const ALL: [Self; 3] = [Self::Kernel, Self::Runtime, Self::Dependency];

    /// How a header spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Runtime => "runtime",
            Self::Dependency => "dependency",
        }
    }
}

/// A static in shared or constant memory. PTX itself has only its name and its size.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Static {
    /// As in the source.
    pub name: String,
    /// Its size.
    pub bytes: u64,
    /// Its type.
    pub ty: String,
}

/// A kernel's Rust signature.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Kernel {
    /// The name of the function, and of its entry in the PTX.
    pub name: String,
    /// The source that holds it.
    pub file: String,
    /// The line of its name.
    pub line: u32,
    /// As Rust has them, so a slice is one.
    pub parameters: Vec<Parameter>,
    /// Each type within its parameters whose fields rustc may reorder, after the parameter's line.
    pub loose_types: Vec<(u32, String)>,
    /// What a launch must meet, if it is a safe kernel.
    pub contract: Option<Vec<Clause>>,
}

/// One of a kernel's Rust parameters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    /// As in the source.
    pub name: String,
    /// Whether it is a value or a buffer.
    pub passing: Passing,
    /// The value's type, or the type that is pointed to.
    pub element: String,
    /// The size of that type.
    pub element_bytes: u64,
}

/// How a parameter reaches the kernel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// Each thread gets a copy.
    Value,
    /// As two of PTX's parameters: an address and a length.
    Slice {
        /// Whether the kernel may change the elements, as it may atomics.
        writable: bool,
    },
    /// As an address.
    Pointer {
        /// Whether the kernel may write through it.
        writable: bool,
    },
}

impl Passing {
    const ALL: [Self; 5] = [
        Self::Value,
        Self::Slice { writable: false },
        Self::Slice { writable: true },
        Self::Pointer { writable: false },
        Self::Pointer { writable: true },
    ];

    /// How a header spells it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Slice { writable: false } => "slice",
            Self::Slice { writable: true } => "mut-slice",
            Self::Pointer { writable: false } => "const",
            Self::Pointer { writable: true } => "mut",
        }
    }
}

impl<'p> Header<'p> {
    /// Reads the comments that `ptx` starts with.
    pub fn parse(ptx: &'p str) -> Self {
        Self::from_lines(ptx.lines().map_while(|line| line.strip_prefix("// ")))
    }

    /// Reads lines that have no `// ` before them. Those that it does not know are passed over.
    pub fn from_lines(lines: impl IntoIterator<Item = &'p str>) -> Self {
        let mut header = Self::default();
        for line in lines {
            match line.trim_end().split_once(' ') {
                Some((FINGERPRINT, hash)) => header.fingerprint = Some(hash),
                Some((SOURCE, path)) => header.sources.push(path),
                Some((KERNEL, rest)) => header.kernels.extend(Kernel::parse(rest)),
                Some((SHARED, rest)) => header.shared.extend(Static::parse(rest)),
                Some((CONSTANT, rest)) => header.constants.extend(Static::parse(rest)),
                Some((TYPE, rest)) => header.types.extend(Type::parse(rest)),
                Some((LOOSE, rest)) => {
                    if let (Some(kernel), Some((line, name))) =
                        (header.kernels.last_mut(), rest.split_once(' '))
                    {
                        kernel.loose_types.extend(line.parse().map(|line| (line, name.into())));
                    }
                }
                Some((PARAMETER, rest)) => {
                    if let Some(kernel) = header.kernels.last_mut() {
                        kernel.parameters.extend(Parameter::parse(rest));
                    }
                }
                Some((word @ (SAFE | WANTS), rest)) => {
                    if let Some(kernel) = header.kernels.last_mut() {
                        let clause = (word == WANTS).then(|| Clause::parse(rest));
                        kernel.contract.get_or_insert_default().extend(clause);
                    }
                }
                _ => {}
            }
        }
        header
    }

    /// The type of this name, unless it is a number or an array of them.
    pub fn type_named(&self, name: &str) -> Option<&Type> {
        self.types.iter().find(|ty| ty.name == name)
    }
}

impl Type {
    fn parse(text: &str) -> Option<Self> {
        let (word, rest) = text.split_once(' ')?;
        let (align, rest) = rest.split_once(' ')?;
        let (layout, name) = rest.split_once(' ')?;
        Some(Self {
            name: name.into(),
            origin: Origin::ALL.into_iter().find(|origin| origin.word() == word)?,
            align: align.parse().ok()?,
            layout: Layout::parse(layout)?,
        })
    }
}

impl Kernel {
    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(' ')?;
        let (line, file) = rest.split_once(' ')?;
        let line = line.parse().ok()?;
        let (parameters, loose_types, contract) = Default::default();
        Some(Self { name: name.into(), file: file.into(), line, parameters, loose_types, contract })
    }
}

impl Static {
    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(' ')?;
        let (bytes, ty) = rest.split_once(' ')?;
        Some(Self { name: name.into(), bytes: bytes.parse().ok()?, ty: ty.into() })
    }

    /// The lengths of the arrays that it is made of, outermost first; none if it is no array.
    pub fn shape(&self) -> Vec<u64> {
        let mut lengths = Vec::new();
        let mut ty = self.ty.as_str();
        loop {
            let array = ty.strip_prefix('[').and_then(|ty| ty.strip_suffix(']')?.rsplit_once("; "));
            let wrapped = ty.strip_suffix('>').and_then(|ty| ty.split_once('<'));
            ty = match (array, wrapped) {
                (Some((element, len)), _) => {
                    lengths.extend(len.parse::<u64>().ok());
                    element
                }
                (_, Some((wrapper, inner))) if wrapper.ends_with("MaybeUninit") => inner,
                _ => return lengths,
            };
        }
    }
}

impl Parameter {
    fn parse(text: &str) -> Option<Self> {
        let (name, rest) = text.split_once(' ')?;
        let (word, rest) = rest.split_once(' ')?;
        let (bytes, element) = rest.split_once(' ')?;
        Some(Self {
            name: name.into(),
            passing: Passing::ALL.into_iter().find(|passing| passing.word() == word)?,
            element: element.into(),
            element_bytes: bytes.parse().ok()?,
        })
    }
}

impl fmt::Display for Header<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "// Made by kernel-builder. Edit the source, not this file.")?;
        if let Some(hash) = self.fingerprint {
            writeln!(f, "// {FINGERPRINT} {hash}")?;
        }
        for path in &self.sources {
            writeln!(f, "// {SOURCE} {path}")?;
        }
        for Kernel { name, file, line, parameters, loose_types, contract } in &self.kernels {
            writeln!(f, "// {KERNEL} {name} {line} {file}")?;
            for Parameter { name, passing, element, element_bytes } in parameters {
                writeln!(f, "// {PARAMETER} {name} {} {element_bytes} {element}", passing.word())?;
            }
            for (line, name) in loose_types {
                writeln!(f, "// {LOOSE} {line} {name}")?;
            }
            if let Some(clauses) = contract {
                writeln!(f, "// {SAFE} {name}")?;
                clauses.iter().try_for_each(|clause| writeln!(f, "// {WANTS} {clause}"))?;
            }
        }
        for (word, statics) in [(SHARED, &self.shared), (CONSTANT, &self.constants)] {
            for Static { name, bytes, ty } in statics {
                writeln!(f, "// {word} {name} {bytes} {ty}")?;
            }
        }
        for Type { name, origin, align, layout } in &self.types {
            writeln!(f, "// {TYPE} {} {align} {layout} {name}", origin.word())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::format;

    const RELEASED: &str = "\
// Made by kernel-builder. Edit the source, not this file.
// fingerprint 5f0c
// source my kernels.rs
// kernel count 12 my kernels.rs
// param pairs slice 16 [u64; 2]
// param bins mut-slice 4 u32
// param from const 1 u8
// param to mut 4 f32
// param len value 8 usize
";

    #[test]
    fn a_header_is_written_as_it_was_read() {
        let ptx = format!("{RELEASED}\n// source later.rs\n.version 6.3");
        let header = Header::parse(&ptx);
        assert_eq!(header.sources, ["my kernels.rs"]);
        assert_eq!(header.kernels[0].parameters[0].element, "[u64; 2]");
        assert_eq!(header.kernels[0].parameters[1].passing, Passing::Slice { writable: true });
        assert_eq!(format!("{header}"), RELEASED);
    }

    #[test]
    fn so_are_its_structs_and_constants() {
        let lines = "// loose 13 (u8, u32)\n// constant W 16 [f32; 4]\n\
                     // type dependency 4 {8|a@0:f32,b@4:i32} shapes::Pair<f32, i32>\n";
        let ptx = format!("{RELEASED}{lines}");
        let header = Header::parse(&ptx);
        assert_eq!(header.type_named("shapes::Pair<f32, i32>").unwrap().layout.bytes(), 8);
        assert_eq!(format!("{header}"), ptx);
    }

    #[test]
    fn so_is_a_contract() {
        let lines = "// safe count\n// wants block 32 8\n// wants matrix to\n\
                     // wants output to PerTile update 4 16\n// wants equal to.rows 7\n\
                     // wants something new\n";
        let ptx = format!("{RELEASED}{lines}");
        let header = Header::parse(&ptx);
        let clauses = header.kernels[0].contract.as_ref().unwrap();
        let unknown: Vec<_> = clauses.iter().map(|it| matches!(it, Clause::Unknown(_))).collect();
        assert_eq!(unknown, [false, false, false, false, true]);
        assert_eq!(format!("{header}"), ptx);
        assert_eq!(Header::parse(RELEASED).kernels[0].contract, None);
    }

    #[test]
    fn a_shared_static_has_the_shape_of_its_arrays() {
        for (ty, shape) in [
            ("[[MaybeUninit<f32>; 33]; 32]", &[32, 33][..]),
            ("MaybeUninit<[[[f32; 4]; 3]; 2]>", &[2, 3, 4]),
            ("[MaybeUninit<kernel::Wide<[u8; 16]>>; 8]", &[8]),
            ("MaybeUninit<(f32, [u32; 2])>", &[]),
        ] {
            let text = format!(
                "// Made by kernel-builder. Edit the source, not this file.\n// shared TILE 96 {ty}\n"
            );
            let header = Header::parse(&text);
            assert_eq!(header.shared[0].shape(), shape);
            assert_eq!(format!("{header}"), text);
        }
    }

    #[test]
    fn another_compilers_comments_say_nothing() {
        let ptx = "// Generated by NVVM\n// kernel of a filter\n// param x\n.version 8.0";
        assert_eq!(Header::parse(ptx), Header::default());
    }
}
