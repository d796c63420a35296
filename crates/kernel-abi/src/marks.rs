//! What the macros leave in a kernel's IR, for the builder to find.
//!
//! A note is a static of text. Most hold a signature, in the lines of a [header](crate::header).

use alloc::format;
use alloc::string::String;

/// The first word of a note that gives a kernel's name, and then its launch bounds.
pub const BOUNDS: &str = "bounds";
/// How the name of a [`Placement`]'s section starts.
const SECTION_PREFIX: &str = "kernel.";

/// A static that belongs in shared or constant memory. Its section's name says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Placement<'s> {
    /// `shared` or `constant`.
    pub space: &'s str,
    /// The static's name in the source.
    pub name: &'s str,
    /// The line of that name.
    pub line: usize,
    /// The source that holds it.
    pub file: &'s str,
}

impl<'s> Placement<'s> {
    /// The name of the section that stands for it.
    pub fn section(self) -> String {
        let Self { space, name, line, file } = self;
        format!("{SECTION_PREFIX}{space}:{name}:{line}:{file}")
    }

    /// `None` for any other section.
    pub fn from_section(section: &'s str) -> Option<Self> {
        let (space, rest) = section.strip_prefix(SECTION_PREFIX)?.split_once(':')?;
        let (name, rest) = rest.split_once(':')?;
        let (line, file) = rest.split_once(':')?;
        Some(Self { space, name, line: line.parse().ok()?, file })
    }
}
