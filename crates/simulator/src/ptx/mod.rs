//! PTX text to a syntax tree. The grammar is general: which instructions exist is `decode`'s affair.

mod body;
mod lexer;
mod parser;

use crate::error::PtxError;
use std::collections::BTreeMap;

pub(crate) use parser::parse;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub fn error(self, message: impl Into<String>) -> PtxError {
        PtxError { line: self.line, column: self.column, message: message.into() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct File<'a> {
    pub version: (u32, u32),
    pub target: &'a str,
    pub files: BTreeMap<u32, String>,
    pub variables: Vec<Variable<'a>>,
    pub functions: Vec<Function<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    Global,
    Const,
    Shared,
    Local,
    Param,
    Reg,
}

#[derive(Debug)]
pub(crate) struct Variable<'a> {
    pub name: &'a str,
    pub space: Space,
    pub ty: &'a str,
    pub element_bytes: u64,
    pub bytes: u64,
    pub align: u64,
    pub is_extern: bool,
    /// For `%r<12>`, which declares `%r0` to `%r11`.
    pub family: Option<u64>,
    pub initial: Vec<Initial<'a>>,
    pub at: Position,
}

/// One element of an initialiser: `(symbol + value) & mask`, shifted down to the mask's lowest bit.
#[derive(Debug)]
pub(crate) struct Initial<'a> {
    pub value: Operand<'a>,
    pub mask: u64,
}

#[derive(Debug)]
pub(crate) struct Function<'a> {
    pub name: &'a str,
    pub is_entry: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub max_threads: Option<u64>,
    /// The blocks of a cluster along each axis, or none.
    pub cluster: Vec<u64>,
    pub body: Option<Vec<Statement<'a>>>,
    pub at: Position,
}

/// A file's number, a line and a column.
pub(crate) type Loc = [u32; 3];

#[derive(Debug)]
pub(crate) enum Statement<'a> {
    Open,
    Close,
    Label(&'a str),
    Declare(Variable<'a>),
    /// Where the code that follows is from, and the call that it was inlined at.
    Loc(Loc, Option<Loc>),
    BranchTargets(&'a str, Vec<&'a str>),
    Instruction(Instruction<'a>),
}

#[derive(Debug)]
pub(crate) struct Instruction<'a> {
    pub guard: Option<Operand<'a>>,
    /// With its modifiers: `ld.global.f32`.
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
    pub at: Position,
}

#[derive(Debug, Clone)]
pub(crate) enum Operand<'a> {
    /// A register or a symbol, plus an offset.
    Name(&'a str, i64),
    Not(&'a str),
    Integer(u64),
    Single(u32),
    Double(u64),
    /// `[a]`
    Address(Vec<Operand<'a>>),
    /// `{a, b}`
    Vector(Vec<Operand<'a>>),
    /// `(a, b)`
    List(Vec<Operand<'a>>),
    /// `a|b`
    Pair(&'a str, &'a str),
    /// One element of a vector register. The decoder makes these.
    Element(&'a str, usize),
    /// Such as `4 * 8`, which nothing here works out.
    Expression,
}

/// The size of a fundamental type such as `u32`.
pub(crate) fn type_bytes(ty: &str) -> Option<u64> {
    Some(match ty {
        "pred" | "b8" | "u8" | "s8" => 1,
        "b16" | "u16" | "s16" | "f16" | "bf16" => 2,
        "b32" | "u32" | "s32" | "f32" | "f16x2" | "bf16x2" => 4,
        "b64" | "u64" | "s64" | "f64" | "texref" | "samplerref" | "surfref" => 8,
        "b128" => 16,
        _ => return None,
    })
}
