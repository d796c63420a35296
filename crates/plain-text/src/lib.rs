//! Text as the course reads it, whichever system saved it: lines end in LF, and there is no
//! byte-order mark.

use std::path::Path;
use std::{fs, io};

/// A UTF-8 file's text.
pub fn read(path: impl AsRef<Path>) -> io::Result<String> {
    Ok(normalise(&fs::read_to_string(path)?))
}

/// The text in `bytes`, with U+FFFD for whatever is not UTF-8.
pub fn lossy(bytes: &[u8]) -> String {
    normalise(&String::from_utf8_lossy(bytes))
}

/// A reader's progress holds hashes of what this returns, so it must never change.
pub fn normalise(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_mark_and_the_line_ends_change() {
        assert_eq!(super::lossy(b"\xef\xbb\xbfa\r\nb\rc\n\xff"), "a\nb\rc\n\u{fffd}");
    }
}
