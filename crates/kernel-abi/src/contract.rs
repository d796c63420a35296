//! What a safe kernel asks of a launch. The header has a line for each clause.
//!
//! ```text
//! // safe blur
//! // wants block 32 8
//! // wants matrix input
//! // wants output blurred PerCell write-only 1 1
//! // wants equal input.rows blurred.rows
//! ```
//!
//! A matrix `m` is three parameters: the slice `m`, and the values `m.rows` and `m.columns`.

#[cfg(not(target_os = "cuda"))]
use alloc::{string::String, vec::Vec};

/// The first word of the line that says that a kernel is safe.
pub const SAFE: &str = "safe";
/// The first word of a clause's line.
pub const WANTS: &str = "wants";
/// The second word of the line for each kind of clause.
pub const BLOCK: &str = "block";
/// See [`BLOCK`].
pub const MATRIX: &str = "matrix";
/// See [`BLOCK`].
pub const OUTPUT: &str = "output";
/// See [`BLOCK`].
pub const EQUAL: &str = "equal";
/// What follows a buffer's name, and a dot, to name one of its sizes.
pub const SIZES: [&str; 3] = ["len", "rows", "columns"];

/// The most rows or columns that a matrix may have. Within it, a GPU works places out in 32 bits.
pub const LONGEST_SIDE: usize = i32::MAX as usize;

/// How an output is shared out. Each is named after its type in `kernel_support::safe`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Share {
    PerThread,
    GridStride,
    PerBlock,
    PerCell,
    PerRow,
    PerTile,
}

impl Share {
    /// How a header spells it.
    pub const fn word(self) -> &'static str {
        match self {
            Self::PerThread => "PerThread",
            Self::GridStride => "GridStride",
            Self::PerBlock => "PerBlock",
            Self::PerCell => "PerCell",
            Self::PerRow => "PerRow",
            Self::PerTile => "PerTile",
        }
    }

    /// The share that is spelt so.
    pub fn named(word: &str) -> Option<Self> {
        use Share::*;
        let all = [PerThread, GridStride, PerBlock, PerCell, PerRow, PerTile];
        all.into_iter().find(|share| share.word() == word)
    }

    /// Whether the output has rows and columns.
    pub fn is_matrix(self) -> bool {
        matches!(self, Self::PerCell | Self::PerRow | Self::PerTile)
    }
}

/// Whether a kernel may read an output.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// It may not.
    WriteOnly,
    /// It may.
    Update,
}

impl Mode {
    /// How a header spells it.
    pub const fn word(self) -> &'static str {
        match self {
            Self::WriteOnly => "write-only",
            Self::Update => "update",
        }
    }
}

/// One thing that a launch must meet.
#[cfg(not(target_os = "cuda"))]
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Clause {
    /// Blocks have exactly so many threads along x and y.
    Block([u64; 2]),
    /// The buffer of this name holds exactly its rows times its columns.
    Matrix(String),
    /// The launch gives each element of an output one owner.
    Output {
        /// The parameter's name.
        name: String,
        /// How it is shared out.
        share: Share,
        /// Whether the kernel may read it.
        mode: Mode,
        /// The rows and the columns of a tile.
        tile: [u64; 2],
    },
    /// Two sizes are the same. Each is a number, or such as `input.len`.
    Equal([String; 2]),
    /// One that a later release wrote. No launch meets it.
    Unknown(String),
}

#[cfg(not(target_os = "cuda"))]
impl Clause {
    /// Reads what follows [`WANTS`].
    pub fn parse(text: &str) -> Self {
        let words: Vec<&str> = text.split_whitespace().collect();
        let pair = |first: &str, second: &str| Some([first.parse().ok()?, second.parse().ok()?]);
        let known = || match words[..] {
            [BLOCK, x, y] => pair(x, y).map(Self::Block),
            [MATRIX, name] => Some(Self::Matrix(name.into())),
            [OUTPUT, name, share, mode, rows, columns] => Some(Self::Output {
                name: name.into(),
                share: Share::named(share)?,
                mode: [Mode::WriteOnly, Mode::Update].into_iter().find(|it| it.word() == mode)?,
                tile: pair(rows, columns)?,
            }),
            [EQUAL, left, right] => Some(Self::Equal([left.into(), right.into()])),
            _ => None,
        };
        known().unwrap_or_else(|| Self::Unknown(text.into()))
    }
}

#[cfg(not(target_os = "cuda"))]
impl core::fmt::Display for Clause {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        match self {
            Self::Block([x, y]) => write!(f, "{BLOCK} {x} {y}"),
            Self::Matrix(name) => write!(f, "{MATRIX} {name}"),
            Self::Output { name, share, mode, tile: [rows, columns] } => {
                write!(f, "{OUTPUT} {name} {} {} {rows} {columns}", share.word(), mode.word())
            }
            Self::Equal([left, right]) => write!(f, "{EQUAL} {left} {right}"),
            Self::Unknown(text) => f.write_str(text),
        }
    }
}
