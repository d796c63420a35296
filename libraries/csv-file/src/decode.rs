//! From a file's bytes to its text.

use super::MOST_BYTES;
use super::lines;
use anyhow::{Context, Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rayon::prelude::*;
use std::borrow::Cow;
use std::fs::File;
use std::io::Read;

fn too_large() -> String {
    format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20)
}

fn read_all(source: impl Read, likely_len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(likely_len).context("it does not fit in the host's memory")?;
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, too_large());
    Ok(bytes)
}

pub fn read(file: File) -> Result<Vec<u8>> {
    let len = file.metadata()?.len();
    ensure!(len <= MOST_BYTES, too_large());
    read_all(file, len as usize)
}

/// A file that is UTF-8 already is not copied.
pub fn text<'b>(
    mut bytes: Cow<'b, [u8]>,
    given: Option<&'static Encoding>,
    notes: &mut Vec<String>,
) -> Result<Cow<'b, str>> {
    if bytes.starts_with(&[0x1f, 0x8b]) {
        let unzipped = read_all(flate2::read::MultiGzDecoder::new(&bytes[..]), 0);
        bytes = unzipped.context("its gzip cannot be unpacked")?.into();
    }
    match bytes[..] {
        [b'P', b'K', 3, 4, ..] => bail!("it is a zip file or a spreadsheet; save the table as CSV"),
        [b'P', b'A', b'R', b'1', ..] => bail!("it is a Parquet file; save the table as CSV"),
        _ => {}
    }
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let text = match marked.or(given).or_else(|| unmarked_utf_16(&bytes)) {
        Some(encoding) if encoding != UTF_8 => transcode(&bytes, encoding)?.into(),
        known => match as_utf_8(bytes) {
            Ok(text) => text,
            Err((bytes, good)) => {
                let line = lines::count(&bytes[..good]) + 1;
                ensure!(known.is_none(), "line {line} is not UTF-8");
                let encoding = guess(&bytes);
                notes.push(format!(
                    "line {line} is not UTF-8, so the file is read as {}, which is a guess; if its text looks wrong, say --encoding",
                    encoding.name()
                ));
                transcode(&bytes, encoding)?.into()
            }
        },
    };
    let has_a_zero = |chunk: &[u8]| memchr::memchr(0, chunk).is_some();
    let is_binary = text.as_bytes().par_chunks(1 << 20).any(has_a_zero);
    ensure!(!is_binary, "it is not text: it holds zero bytes");
    Ok(text)
}

/// The error gives the bytes back, with how many at their start are UTF-8.
fn as_utf_8(bytes: Cow<[u8]>) -> Result<Cow<str>, (Cow<[u8]>, usize)> {
    match bytes {
        Cow::Borrowed(all) => match str::from_utf8(all) {
            Ok(text) => Ok(text.into()),
            Err(error) => Err((all.into(), error.valid_up_to())),
        },
        Cow::Owned(all) => String::from_utf8(all).map(Cow::from).map_err(|error| {
            let good = error.utf8_error().valid_up_to();
            (error.into_bytes().into(), good)
        }),
    }
}

/// Without a mark at the start, UTF-16 shows as a zero beside each ASCII letter. One stray zero is not that.
fn unmarked_utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let few = bytes.len().min(2000) / 64;
    let zeros = |first: usize| {
        bytes.iter().take(2000).skip(first).step_by(2).filter(|byte| **byte == 0).count()
    };
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > 4 * even + few => Some(UTF_16LE),
        (even, odd) if even > 4 * odd + few => Some(UTF_16BE),
        _ => None,
    }
}

/// The detector is slow, and learns nothing from ASCII, so it is shown only the first of the other lines.
fn guess(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE: usize = 32 << 10;
    /// It takes its hint as a country's domain. With none, a few accents can pass for another alphabet.
    const WESTERN: &[u8] = b"fr";
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let telling = lines.filter(|line| !line.is_ascii());
    let sample: Vec<u8> = telling.flatten().copied().take(SAMPLE).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < SAMPLE);
    detector.guess(Some(WESTERN), Utf8Detection::Deny)
}

/// A little at a time, since to do it at once takes room for three times the bytes.
fn transcode(mut bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::new();
    let mut chunk = String::with_capacity(64 << 10);
    loop {
        chunk.clear();
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut chunk, true);
        bytes = &bytes[read..];
        text.try_reserve(chunk.len()).context("its text does not fit in the host's memory")?;
        text.push_str(&chunk);
        match result {
            DecoderResult::InputEmpty => return Ok(text),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => bail!(
                "line {} is not text, or is {} that is damaged; if the file is in another encoding, say --encoding",
                lines::count(text.as_bytes()) + 1,
                encoding.name()
            ),
        }
    }
}
