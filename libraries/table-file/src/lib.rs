//! The columns that a command needs of a reader's table, from a CSV or a Parquet file.
//!
//! Only chapters that take such a file depend on this, so no other waits for Parquet to compile.
//! `docs/files.md` lists the rules.

#![warn(missing_docs)]

mod memory;
mod parquet;

pub use csv_file::{Csv, Format, Others, Size, Wanted};

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

/// Reads the `wanted` columns. The file's first bytes say which kind it is, and `format` is only for CSV.
///
/// `later` gives the bytes of the host's memory that the caller will need beside a table of that size.
/// A file for which there is not enough is refused before its rows are read.
pub fn open(
    path: &Path,
    format: Format,
    wanted: Wanted,
    later: impl Fn(Size) -> u64,
) -> Result<Csv> {
    let check = |size| memory::check_table(size, later(size));
    let read = || {
        let mut file = File::open(path)?;
        if is_parquet(&mut file)? {
            parquet::read(file, wanted, check)
        } else {
            Csv::read_columns(file, format, wanted, check)
        }
    };
    let table = read().with_context(|| format!("cannot read {}", path.display()))?;
    memory::give_back();
    Ok(table)
}

fn is_parquet(file: &mut File) -> Result<bool> {
    // A pipe cannot be read twice, and Parquet is read from its end.
    if !file.metadata()?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    file.take(4).read_to_end(&mut start)?;
    file.rewind()?;
    Ok(start == b"PAR1")
}
