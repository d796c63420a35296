//! Getting a kernel's negative arguments past clap.
//!
//! It knows `-1` and `-2.5` for numbers, but takes `-1e-3`, `-.5` and `-inf` for options. Told to
//! allow any hyphen, it would take the options that follow them for arguments. So each such number
//! is handed to it behind a space.

use std::convert::Infallible;
use std::ffi::OsString;

const SHIELD: char = ' ';

/// A command line, with the negative arguments of `run` made to look like no option.
pub fn shield_negatives(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<OsString> = words.into_iter().collect();
    let Some(run) = words.iter().position(|word| word == "run") else { return words };
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    for at in run + 1..end {
        let word = words[at].to_string_lossy();
        if is_negative(&word) && !takes_a_value(&words[at - 1].to_string_lossy()) {
            words[at] = format!("{SHIELD}{word}").into();
        }
    }
    words
}

/// An argument as it was typed.
pub(super) fn unshield(word: &str) -> Result<String, Infallible> {
    let number = word.strip_prefix(SHIELD).filter(|rest| is_negative(rest));
    Ok(number.unwrap_or(word).to_owned())
}

/// Whether it starts as a negative number does. The rest is for its parameter's type to judge.
fn is_negative(word: &str) -> bool {
    let Some(rest) = word.strip_prefix('-') else { return false };
    let rest = rest.to_lowercase();
    let has_digits = rest.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    has_digits || rest.starts_with("inf") || rest.starts_with("nan")
}

fn takes_a_value(word: &str) -> bool {
    let Some(name) = word.strip_prefix("--") else { return false };
    let parser = super::parser();
    let option = parser.get_arguments().find(|option| option.get_long() == Some(name));
    option.is_some_and(|option| option.get_action().takes_values())
}
