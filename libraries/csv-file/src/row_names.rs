//! R's `write.table` starts each row with its name, and has no field for that in the header.

use super::records::Record;
use std::collections::HashSet;

/// Whether the first record is such a header. Rows are also too long when a delimiter has strayed into
/// each, as an unquoted decimal comma does, so only what R would write is accepted.
pub fn are_in(sample: &[Record], delimiter: char) -> bool {
    let [header, rows @ ..] = sample else { return false };
    let width = header.fields.len();
    let is_a_header = header.filled() == width && !header.onwards.starts_with('#');
    let is_one_longer = |row: &Record| row.fields.len() == width + 1;
    if !is_a_header || !rows.iter().all(is_one_longer) {
        return false;
    }
    // Otherwise the extra field is only a delimiter at the end of each line.
    let fills_the_last = rows.iter().any(|row| !row.fields[width].is_empty());
    let names: HashSet<&str> = rows.iter().map(|row| &*row.fields[0]).collect();
    if !fills_the_last || names.len() < rows.len() {
        return false;
    }
    let are_quoted = sample.iter().all(|record| record.onwards.starts_with('"'));
    let are_numbered = names.iter().all(|name| name.parse::<u64>().is_ok());
    match delimiter {
        _ if are_quoted && are_numbered => true,
        // One field above a table of two columns is a title.
        _ if width == 1 => false,
        ',' => false,
        '\t' => true,
        _ => are_quoted,
    }
}
