//! Where a type keeps its numbers, as one word of a header: `{12|scale@0:f32,sides@4:[u16;3]}`.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

/// A header is only a comment, so what it claims is bounded.
const DEEPEST: usize = 32;
const MOST_BYTES: u64 = 1 << 30;

/// How a type lies in the device's memory.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// A primitive, by its Rust name. `f16`, `bf16` and `bool` are among them.
    Number(String),
    /// So many of one type, side by side.
    Array(Box<Layout>, u64),
    /// A struct or a tuple of this size, with its fields in the order of the source.
    Struct(u64, Vec<Field>),
    /// So many bytes of anything else, such as an enum or a pointer.
    Opaque(u64),
}

/// One field of a struct.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    /// As in the source; in a tuple, its position.
    pub name: String,
    /// In bytes, from the start of the struct.
    pub offset: u64,
    /// What it holds.
    pub layout: Layout,
}

/// The size of the primitive that has this name.
pub fn number_bytes(name: &str) -> Option<u64> {
    match name {
        "bool" | "u8" | "i8" => Some(1),
        "u16" | "i16" | "f16" | "bf16" => Some(2),
        "u32" | "i32" | "f32" => Some(4),
        "u64" | "i64" | "f64" | "usize" | "isize" => Some(8),
        "u128" | "i128" => Some(16),
        _ => None,
    }
}

/// The primitive that a type is, or that it is an array of, at any depth.
pub fn innermost_number(ty: &str) -> Option<&str> {
    let name = ty.trim_start_matches('[').split(';').next()?;
    number_bytes(name).map(|_| name)
}

/// What is said of a type that crosses to the device with no `repr(C)`.
pub fn loose_warning(ty: &str) -> String {
    alloc::format!(
        "`{ty}` has no `#[repr(C)]`, so the host and the device may lay it out differently"
    )
}

/// The way out of [`loose_warning`].
pub const LOOSE_HELP: &str =
    "write `#[repr(C)]` on it. In place of a tuple or a library's type, use a struct of your own";

impl Layout {
    /// Reads what `Display` writes. `None` also if a field lies outside its struct.
    pub fn parse(word: &str) -> Option<Self> {
        let mut reader = Reader(word);
        reader.layout(0).filter(|_| reader.0.is_empty())
    }

    /// Its size, padding included.
    pub fn bytes(&self) -> u64 {
        match self {
            Self::Number(name) => number_bytes(name).unwrap_or(0),
            Self::Array(element, len) => element.bytes().saturating_mul(*len),
            Self::Struct(bytes, _) | Self::Opaque(bytes) => *bytes,
        }
    }

    /// The type of each number in it, an array's only once. `None` stands for an opaque part.
    pub fn numbers(&self) -> Vec<Option<&str>> {
        match self {
            _ if self.bytes() == 0 => Vec::new(),
            Self::Number(name) => alloc::vec![Some(name.as_str())],
            Self::Array(element, _) => element.numbers(),
            Self::Struct(_, fields) => {
                fields.iter().flat_map(|field| field.layout.numbers()).collect()
            }
            Self::Opaque(_) => alloc::vec![None],
        }
    }

    /// How many of its bytes belong to no field.
    pub fn padding(&self) -> u64 {
        match self {
            Self::Number(_) | Self::Opaque(_) => 0,
            Self::Array(element, len) => element.padding() * len,
            Self::Struct(bytes, fields) => {
                let used = |field: &Field| field.layout.bytes() - field.layout.padding();
                bytes.saturating_sub(fields.iter().map(used).sum())
            }
        }
    }

    /// The runs of bytes that are not padding, for a value that starts at `start`.
    pub fn used_bytes(&self, start: u64) -> Vec<Range<u64>> {
        match self {
            Self::Array(element, len) if self.padding() > 0 => {
                let starts = (0..*len).map(|index| start + index * element.bytes());
                starts.flat_map(|start| element.used_bytes(start)).collect()
            }
            Self::Struct(_, fields) if self.padding() > 0 => {
                let used = |field: &Field| field.layout.used_bytes(start + field.offset);
                fields.iter().flat_map(used).collect()
            }
            _ => core::iter::once(start..start + self.bytes()).collect(),
        }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(name) => f.write_str(name),
            Self::Array(element, len) => write!(f, "[{element};{len}]"),
            Self::Struct(bytes, fields) => {
                write!(f, "{{{bytes}|")?;
                for (index, Field { name, offset, layout }) in fields.iter().enumerate() {
                    let comma = if index == 0 { "" } else { "," };
                    write!(f, "{comma}{name}@{offset}:{layout}")?;
                }
                f.write_str("}")
            }
            Self::Opaque(bytes) => write!(f, "?{bytes}"),
        }
    }
}

/// The text that is still to be read.
struct Reader<'w>(&'w str);

impl<'w> Reader<'w> {
    fn layout(&mut self, depth: usize) -> Option<Layout> {
        let layout = if depth > DEEPEST {
            return None;
        } else if self.skip('?') {
            Layout::Opaque(self.word().parse().ok()?)
        } else if self.skip('[') {
            let element = self.layout(depth + 1).filter(|_| self.skip(';'))?;
            Layout::Array(Box::new(element), self.number_before(']')?)
        } else if self.skip('{') {
            let bytes = self.number_before('|')?;
            Layout::Struct(bytes, self.fields(bytes, depth)?)
        } else {
            let name = self.word();
            number_bytes(name).map(|_| Layout::Number(name.into()))?
        };
        Some(layout).filter(|layout| layout.bytes() <= MOST_BYTES)
    }

    fn fields(&mut self, bytes: u64, depth: usize) -> Option<Vec<Field>> {
        let mut fields = Vec::new();
        while !self.skip('}') {
            self.skip(',');
            let name = Some(self.word()).filter(|_| self.skip('@'))?.into();
            let offset = self.number_before(':')?;
            let layout =
                self.layout(depth + 1).filter(|layout| offset + layout.bytes() <= bytes)?;
            fields.push(Field { name, offset, layout });
        }
        Some(fields)
    }

    fn number_before(&mut self, mark: char) -> Option<u64> {
        self.word().parse().ok().filter(|number| *number <= MOST_BYTES && self.skip(mark))
    }

    fn word(&mut self) -> &'w str {
        let end = self.0.find(['[', ']', '{', '}', '|', '@', ':', ';', ',']);
        let (word, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        word
    }

    fn skip(&mut self, mark: char) -> bool {
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::string::ToString;

    #[test]
    fn a_layout_is_written_as_it_was_read() {
        let word = "{32|flag@0:bool,pairs@4:[{8|0@0:f32,1@4:bf16};2],kind@20:?4,none@24:{0|}}";
        let layout = Layout::parse(word).unwrap();
        assert_eq!(layout.to_string(), word);
        assert_eq!(layout.padding(), 15);
        assert_eq!(layout.numbers(), [Some("bool"), Some("f32"), Some("bf16"), None]);
        assert_eq!(layout.used_bytes(0), [0..1, 4..8, 8..10, 12..16, 16..18, 20..24, 24..24]);
    }

    #[test]
    fn what_no_type_could_be_is_refused() {
        let deep = "[".repeat(100_000);
        for word in ["", "f31", "{4|a@2:f32}", "{4|a@0:f32", "[[u8;1073741824];2]", "u8]", &deep] {
            assert_eq!(Layout::parse(word), None);
        }
    }
}
