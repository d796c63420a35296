//! What one cell means.

use std::borrow::Cow;

/// Among numbers, more words mean "missing" than among text.
pub fn is_missing(cell: &str, among_numbers: bool) -> bool {
    // The quick way out, for most text: all those words are short, and it has no spaces to lose.
    if let [first, _, _, _, .., last] = cell.as_bytes()
        && first.is_ascii_graphic()
        && last.is_ascii_graphic()
    {
        return false;
    }
    let cell = cell.trim();
    let is_any = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    matches!(cell, "" | "NA" | "N/A" | "#N/A" | "NULL" | "null")
        || (among_numbers && is_any(&["na", "n/a", "nan", "none", "null", "-", "."]))
}

/// The cell as Rust would write it, if it is a number whose decimal mark is `mark`. Thousands may be
/// set apart, in threes, by the other mark, a space or an apostrophe.
pub fn plain(cell: &str, mark: char) -> Option<Cow<'_, str>> {
    let cell = cell.trim();
    let unsigned = cell.strip_prefix(['-', '+', '−']).unwrap_or(cell);
    let is_a_word =
        || ["inf", "infinity", "nan"].iter().any(|word| unsigned.eq_ignore_ascii_case(word));
    if unsigned.starts_with(['+', '-'])
        || (unsigned.starts_with(char::is_alphabetic) && !is_a_word())
    {
        return None;
    }
    let whole = unsigned.split([mark, 'e', 'E']).next().unwrap_or_default();
    let is_gap = |c: char| ".,' \u{a0}\u{202f}".contains(c) && c != mark;
    let plain = if mark == '.' && cell.is_ascii() && !whole.contains(is_gap) {
        Cow::from(cell)
    } else {
        let groups: Vec<&str> = whole.split(is_gap).collect();
        let starts_well = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        let is_in_threes =
            groups.len() == 1 || (starts_well && groups[1..].iter().all(|group| group.len() == 3));
        let (sign, rest) =
            (if cell.starts_with(['-', '−']) { "-" } else { "" }, &unsigned[whole.len()..]);
        Some(format!("{sign}{}{}", groups.concat(), rest.replacen(mark, ".", 1)))
            .filter(|_| is_in_threes)?
            .into()
    };
    plain.parse::<f64>().is_ok().then_some(plain)
}

pub fn is_number(cell: &str) -> bool {
    plain(cell, '.').or_else(|| plain(cell, ',')).is_some()
}

/// The quick way to read the usual number: its digits as a whole number, and how many follow the mark.
/// It has at most 15, so a float holds them exactly, and no zero in front that could be lost.
#[inline(always)]
pub fn short_decimal(cell: &str, mark: char) -> Option<(i64, Option<usize>)> {
    let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let (mut digits, mut mark_at) = (0, None);
    if unsigned.len() > 15 || !unsigned.first()?.is_ascii_digit() {
        return None;
    }
    for (at, byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = 10 * digits + i64::from(byte - b'0'),
            _ if char::from(*byte) == mark && mark_at.is_none() => mark_at = Some(at),
            _ => return None,
        }
    }
    let is_negative = unsigned.len() < cell.len();
    let starts_with_zeros = unsigned[0] == b'0' && mark_at.unwrap_or(unsigned.len()) > 1;
    let decimals = mark_at.map(|at| unsigned.len() - 1 - at);
    let is_usual = !starts_with_zeros && (digits != 0 || !is_negative);
    is_usual.then_some((if is_negative { -digits } else { digits }, decimals))
}
