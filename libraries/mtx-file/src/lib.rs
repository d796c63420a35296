//! Reading Matrix Market files, the usual way to pass a sparse matrix around.

#![warn(missing_docs)]

mod banner;
mod entries;

use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::Read;
use std::path::Path;

// ANCHOR: limits
/// The most bytes in a file, both before and after gzip.
pub const MOST_BYTES: u64 = 1 << 30;
/// The most rows, and the most columns.
pub const MOST_ROWS: usize = 50_000_000;
/// The most entries that a file may list.
pub const MOST_ENTRIES: usize = 200_000_000;
// ANCHOR_END: limits

/// What a file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Mtx {
    /// The matrix's rows.
    pub rows: usize,
    /// The matrix's columns.
    pub columns: usize,
    /// Each entry's row and column, counted from 0, and its value. A place may come more than once.
    /// The half that a symmetric file leaves out is here too.
    pub entries: Vec<(u32, u32, f32)>,
}

impl Mtx {
    /// Reads a file, which may be gzipped.
    pub fn open(path: &Path) -> Result<Self> {
        let read = || {
            let file = File::open(path)?;
            check_size(file.metadata()?.len())?;
            Self::parse(&read_all(file)?)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// As [`open`](Self::open), for a file that is in memory.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const GZIP: [u8; 2] = [0x1f, 0x8b];
        if !bytes.starts_with(&GZIP) {
            return Self::parse_unpacked(bytes);
        }
        let unpacked = read_all(flate2::read::MultiGzDecoder::new(bytes));
        Self::parse_unpacked(&unpacked.context("its gzip cannot be unpacked")?)
    }

    fn parse_unpacked(bytes: &[u8]) -> Result<Self> {
        let is_tar = bytes.get(257..262) == Some(b"ustar");
        let is_zip = bytes.starts_with(b"PK\x03\x04");
        ensure!(!is_tar && !is_zip, "it is an archive; unpack it, and name the .mtx file inside");
        // This heeds a byte-order mark. Only comments hold anything but ASCII, so nothing is lost.
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        entries::read(&text)
    }
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MOST_BYTES, "it is larger than the limit of 1 GiB");
    Ok(())
}

fn read_all(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}
