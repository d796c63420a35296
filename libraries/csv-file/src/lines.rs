//! Line ends, which are LF, CRLF or CR.

use std::ops::Range;

pub const ENDS: [char; 2] = ['\n', '\r'];

/// What follows the line end with which `text` starts, if it does.
pub fn strip_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(ENDS))
}

/// How many line ends there are.
pub fn count(bytes: &[u8]) -> usize {
    let is_alone = |at: &usize| bytes.get(at + 1) != Some(&b'\n');
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(is_alone).count();
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns
}

/// Ranges that cover `text`, each of which ends at the first line end past `len` bytes.
pub fn cut(text: &str, len: usize) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let far_enough = start.saturating_add(len).min(text.len());
        let line_end = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[far_enough..]);
        let rest = line_end.and_then(|at| strip_end(&text[far_enough + at..]));
        let end = text.len() - rest.map_or(0, str::len);
        ranges.push(start..end);
        start = end;
    }
    ranges
}
