//! From a file's bytes to its text.

use super::MOST_BYTES;
use super::pieces::cut;
use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use rayon::prelude::*;
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;

fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20)
}

fn read_all(source: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, too_large());
    Ok(bytes)
}

pub fn read(file: File) -> Result<Vec<u8>> {
    ensure!(file.metadata()?.len() <= MOST_BYTES, too_large());
    read_all(file)
}

/// Every line of the result ends in `\n` alone. A file that is so already is not copied.
pub fn text<'b>(bytes: &'b [u8], notes: &mut Vec<String>) -> Result<Cow<'b, str>> {
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return plain_lines(decoded(bytes, notes)?);
    }
    let unzipped = read_all(flate2::read::MultiGzDecoder::new(bytes))
        .context("its gzip cannot be unpacked")?;
    Ok(plain_lines(decoded(&unzipped, notes)?)?.into_owned().into())
}

fn decoded<'b>(bytes: &'b [u8], notes: &mut Vec<String>) -> Result<Cow<'b, str>> {
    match bytes {
        [b'P', b'K', 3, 4, ..] => bail!("it is a zip file or a spreadsheet; save the table as CSV"),
        [b'P', b'A', b'R', b'1', ..] => bail!("it is a Parquet file; save the table as CSV"),
        _ => {}
    }
    // Without a mark at the start, UTF-16 shows as a zero beside each ASCII letter. One stray
    // zero is not that.
    let few = bytes.len().min(2000) / 64;
    let zeros = |first: usize| {
        bytes.iter().take(2000).skip(first).step_by(2).filter(|byte| **byte == 0).count()
    };
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match (zeros(0), zeros(1)) {
        (even, odd) if odd > 4 * even + few => (UTF_16LE, 0),
        (even, odd) if even > 4 * odd + few => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let bytes = &bytes[mark..];
    if encoding != UTF_8 {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        return text
            .with_context(|| format!("it is not text, or is {} that is damaged", encoding.name()));
    }
    std::str::from_utf8(bytes).map(Cow::from).or_else(|error| {
        let good = &bytes[..error.valid_up_to()];
        let line = good.iter().filter(|byte| **byte == b'\n').count() + 1;
        ensure!(
            good.is_ascii() && mark == 0,
            "line {line} is not UTF-8, though what comes before it is"
        );
        notes.push(format!(
            "line {line} is not UTF-8, so the file is read as Latin-1 (Windows-1252)"
        ));
        Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
    })
}

/// The text without a mark at either end, and with one kind of line end.
fn plain_lines(text: Cow<str>) -> Result<Cow<str>> {
    let inside = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let pieces: Vec<&str> = cut(inside, 1 << 20).into_iter().map(|range| &inside[range]).collect();
    let has =
        |byte| pieces.par_iter().any(|piece| memchr::memchr(byte, piece.as_bytes()).is_some());
    ensure!(!has(0), "it is not text: it holds zero bytes");
    if inside.len() == text.len() && !has(b'\r') {
        return Ok(text);
    }
    let plain = pieces.par_iter().map(|piece| piece.replace("\r\n", "\n").replace('\r', "\n"));
    Ok(plain.collect::<Vec<_>>().concat().into())
}
