//! A file's first line, which says how to read the rest.

use anyhow::{Result, bail, ensure};

const EXAMPLE: &str = "%%MatrixMarket matrix coordinate real general";

/// What a file leaves out.
#[derive(Clone, Copy, PartialEq)]
pub enum Symmetry {
    /// Nothing.
    General,
    /// The mirror image of each entry.
    Symmetric,
    /// The mirror image of each entry, which has the other sign.
    Skew,
}

pub struct Banner {
    /// Whether it lists every value, column after column, and no places.
    pub is_array: bool,
    /// Whether it lists places, and no values.
    pub is_pattern: bool,
    pub symmetry: Symmetry,
}

impl Banner {
    pub fn parse(line: &str) -> Result<Self> {
        // Some collections write one `%`, and not two.
        let line = line.trim_start_matches('%').to_ascii_lowercase();
        let words: Vec<&str> = line.split_whitespace().take(6).collect();
        let ["matrixmarket", "matrix", format, field, symmetry] = words[..] else {
            bail!("a Matrix Market file starts with a line such as `{EXAMPLE}`")
        };
        let is_array = match format {
            "coordinate" => false,
            "array" => true,
            _ => bail!("the format must be `coordinate` or `array`"),
        };
        let is_pattern = match field {
            "real" | "double" | "integer" | "unsigned-integer" => false,
            "pattern" => true,
            "complex" => bail!("its numbers are complex, and only real ones are supported"),
            _ => bail!("the type must be `real`, `integer` or `pattern`"),
        };
        let symmetry = match symmetry {
            "general" => Symmetry::General,
            "symmetric" | "hermitian" => Symmetry::Symmetric,
            "skew-symmetric" => Symmetry::Skew,
            _ => bail!("the symmetry must be `general`, `symmetric` or `skew-symmetric`"),
        };
        ensure!(!(is_array && is_pattern), "an `array` cannot be a `pattern`");
        Ok(Self { is_array, is_pattern, symmetry })
    }
}
