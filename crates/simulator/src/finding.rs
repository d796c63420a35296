//! What went wrong in a kernel, in words.

use std::fmt;

/// A place in a source file. For PTX without line tables it is a line of the PTX, and `file` is
/// [`Location::PTX`].
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl Location {
    pub const PTX: &str = "<ptx>";
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Launch,
    OutOfBounds,
    Misaligned,
    Panic,
    Barrier,
    WarpMask,
    Race,
    Uninitialised,
    NoProgress,
    Unwritten,
    Layout,
    NotFinite,
}

impl Kind {
    pub const ALL: [Self; 12] = [
        Self::Launch,
        Self::OutOfBounds,
        Self::Misaligned,
        Self::Panic,
        Self::Barrier,
        Self::WarpMask,
        Self::Race,
        Self::Uninitialised,
        Self::NoProgress,
        Self::Unwritten,
        Self::Layout,
        Self::NotFinite,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::OutOfBounds => "out-of-bounds",
            Self::Misaligned => "misaligned",
            Self::Panic => "panic",
            Self::Barrier => "barrier",
            Self::WarpMask => "warp-mask",
            Self::Race => "race",
            Self::Uninitialised => "uninitialised",
            Self::NoProgress => "no-progress",
            Self::Unwritten => "unwritten",
            Self::Layout => "layout",
            Self::NotFinite => "not-finite",
        }
    }

    /// The page of the book that explains this kind.
    pub fn page(self) -> String {
        format!("src/findings/{}.md", self.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One mistake, however many threads made it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    pub message: String,
    pub location: Location,
    /// What happened at `location`.
    pub label: String,
    /// Other lines that took part, and what happened there.
    pub related: Vec<(Location, String)>,
    pub notes: Vec<String>,
    pub help: String,
}

impl Finding {
    pub fn new(kind: Kind, message: impl Into<String>, location: Location) -> Self {
        Self {
            kind,
            severity: Severity::Error,
            message: message.into(),
            location,
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: String::new(),
        }
    }

    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn related(mut self, location: Location, label: impl Into<String>) -> Self {
        self.related.push((location, label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// All that it says about what happened, on one line.
    pub fn summary(&self) -> String {
        let related =
            self.related.iter().map(|(at, label)| format!("at line {}, {label}", at.line));
        let parts = [self.message.clone(), self.label.clone()].into_iter();
        let parts = parts.chain(related).chain(self.notes.iter().cloned());
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
    }
}
