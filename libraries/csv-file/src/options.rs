//! What a caller may say about how a file is written.

use anyhow::{Context, Result};
use encoding_rs::Encoding;

/// Each of these is guessed unless it is given.
#[derive(Debug, Clone, Copy, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// What lies between fields [default: a guess among , ; | tab and spaces]
    #[arg(long, requires = "csv")]
    pub delimiter: Option<char>,
    /// Whether the first row names the columns [default: a guess]
    #[arg(long = "header", value_name = "HEADER", requires = "csv")]
    pub has_header: Option<bool>,
    /// The decimal mark, . or , [default: a guess]
    #[arg(long, requires = "csv", value_parser = decimal_mark)]
    pub decimal: Option<char>,
}

/// The [`Options`], and the text's encoding.
#[derive(Debug, Clone, Copy, Default, clap::Args)]
#[group(skip)]
#[non_exhaustive]
pub struct Format {
    /// How the text is laid out.
    #[command(flatten)]
    pub options: Options,
    /// The text's encoding, such as utf-8, windows-1250, shift_jis or gbk [default: a guess]
    #[arg(long, value_name = "NAME", requires = "csv", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl From<Options> for Format {
    fn from(options: Options) -> Self {
        Self { options, encoding: None }
    }
}

fn decimal_mark(text: &str) -> Result<char> {
    text.parse().ok().filter(|mark| ".,".contains(*mark)).context("it is either . or ,")
}

fn encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).context(
        "it is a name that browsers know, such as utf-8, utf-16le, latin1, windows-1251, macintosh, shift_jis, gbk, big5 or euc-kr",
    )
}
