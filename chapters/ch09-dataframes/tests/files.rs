//! `--csv`, on one table saved in many ways, and on files that cannot be read without a guess.

use anyhow::Result;
use std::io::Write;
use testing::{Suite, expect_text, run_program};

const CLEAN: &str = "city,rain,note\nKöln,1.5,a\nOslo,2,b\nKöln,2.5,c\nOslo,,d\nBern,1000,e\n";
const GROUPS: &str = r#"{"groups":[{"key":"Bern","count":1,"mean":1000.0},{"key":"Köln","count":2,"mean":2.0},{"key":"Oslo","count":1,"mean":2.0}]}"#;
const R_TABLE: &str = r#""city" "rain"
"1" "Köln" 1.5
"2" "Oslo" 2
"3" "Köln" 2.5
"4" "Oslo" NA
"5" "Bern" 1000
"#;

fn run(file: &[u8], options: &str) -> Result<(Option<i32>, String)> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("my table.csv").to_string_lossy().into_owned();
    std::fs::write(&path, file)?;
    let options = if options.contains("--by") {
        options.into()
    } else {
        format!("--by city --value rain {options}")
    };
    let arguments =
        ["--device", "sim", "--json", "--csv", &path].into_iter().chain(options.split_whitespace());
    run_program(crate::PROGRAM, &arguments.collect::<Vec<_>>())
}

pub fn add(suite: &mut Suite) {
    let with = |old: &str, new: &str| CLEAN.replace(old, new).into_bytes();
    let german = CLEAN.replace(',', ";").replace('.', ",");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let gzip = gzip.write_all(CLEAN.as_bytes()).and_then(|()| gzip.finish()).unwrap_or_default();
    let quoted = format!("\"{}\"", CLEAN.trim().replace(',', "\",\"").replace('\n', "\"\n\""));
    let same: Vec<(&str, Vec<u8>, &str)> = vec![
        ("clean", CLEAN.into(), ""),
        ("crlf_and_bom", format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(), ""),
        ("cr", with("\n", "\r"), ""),
        ("decimal_commas", german.clone().into(), ""),
        ("thousands", german.replace("1000", "1.000").into(), ""),
        ("sep_line", format!("sep=;\n{german}").into(), ""),
        ("tabs", with(",", "\t"), ""),
        ("spaces", CLEAN.replace(",,", ",NA,").replace(',', "   ").into(), ""),
        ("titles", format!("Rain in 2013\nFrom the office,,\n\n{CLEAN}").into(), ""),
        ("blank_rows", with("\nOslo", "\n\n,,\nOslo"), ""),
        ("na", with(",,", ",NA,"), ""),
        ("stray_quote", with(",c", ",12\" pipe"), ""),
        ("leading_quotes", with(",c", ",\"Best\" pipe"), ""),
        ("quoted_line_break", with(",c", ",\"one,\n\"\"two\"\"\""), ""),
        ("all_quoted", quoted.into(), ""),
        ("header_case_and_spaces", with("city,rain", " City , RAIN "), ""),
        ("trailing_delimiters", with("\n", ",\n"), ""),
        ("no_header", with("city,rain,note\n", ""), "--by 1 --value 2"),
        ("parquet", include_bytes!("../../../data/parquet/polars.parquet").into(), ""),
        ("r_table", R_TABLE.into(), ""),
        ("gzip", gzip.clone(), ""),
        ("latin_1", CLEAN.chars().map(|c| c as u8).collect(), ""),
        (
            "utf_16",
            format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "",
        ),
        ("utf_16_unmarked", CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect(), ""),
    ];
    for (name, file, options) in same {
        suite
            .test(&format!("csv::{name}"), move || expect_text(&run(&file, options)?.1, &[GROUPS]));
    }
    let doubtful = b"city;rain\nOslo;1,500\n";
    let lists = "city,rain\n\"1,2\",1\n\"1,20\",3\n";
    let other: Vec<(&str, Vec<u8>, &str, i32, &str)> = vec![
        ("codes_keep_their_zeros", "city,rain\n007,1\n7,2\n".into(), "", 0, r#""key":"007""#),
        (
            "null_keys_and_no_values",
            "city,rain\n,1\nA,NA\n".into(),
            "",
            0,
            r#"{"key":"A","count":0,"mean":null},{"key":null,"count":1,"mean":1.0}"#,
        ),
        ("keys_stay_apart", lists.into(), "", 0, r#"{"key":"1,20","count":1,"mean":3.0}"#),
        ("keys_said_to_be_numbers", lists.into(), "--decimal ,", 0, r#"{"key":1.2,"count":2,"#),
        ("encoding_given", b"city,rain\n\xa3\xf3d\x9f,1".into(), "--encoding cp1250", 0, "Łódź"),
        (
            "encoding_wrong",
            b"city,rain\n\xa3,1".into(),
            "--encoding utf-8",
            1,
            "line 2 is not UTF-8",
        ),
        ("encoding_unknown", CLEAN.into(), "--encoding ansi", 2, "such as utf-8"),
        ("endless_line", "a,".repeat(20_000).into(), "", 1, "more columns than the limit of 10000"),
        ("only_a_header", "city,rain\n".into(), "", 0, r#"{"groups":[]}"#),
        ("doubt_settled", doubtful.into(), "--decimal ,", 0, r#""mean":1.5"#),
        ("doubt", doubtful.into(), "", 1, "line 2 has `1,500`, which could be thousands"),
        (
            "a_word_among_numbers",
            with(",2,", ",lots,"),
            "",
            1,
            "line 3 has `lots`, which is not a number",
        ),
        (
            "too_many_digits",
            with("1000", "12345678901234567891"),
            "",
            1,
            "line 6 has `12345678901234567891`",
        ),
        (
            "unclosed_quote",
            with(",c", ",\"12 pipe"),
            "",
            1,
            "line 4: a quote opens and never closes",
        ),
        ("short_row", with(",2,b", ""), "", 1, "line 3 has 1 field(s), and line 1 has 3"),
        ("long_row", with(",c", ",c,d"), "", 1, "line 4 has 4 field(s)"),
        ("wrong_name", with("rain", "snow"), "", 1, "the columns are `city`, `snow`, `note`"),
        ("same_name_twice", with("note", "rain"), "", 1, "two columns are called `rain`"),
        (
            "no_column_after_a_last_delimiter",
            with("\n", ",\n"),
            "--by 4 --value rain",
            1,
            "`rain`, `note`\n",
        ),
        ("totals", format!("{CLEAN}Total,1006,\n").into(), "", 0, "line 7 starts with `Total`"),
        ("stray_zero", with(",c", ",c\0"), "", 1, "it holds zero bytes"),
        ("empty", Vec::new(), "", 1, "it is empty"),
        ("half_a_gzip", gzip[..gzip.len() / 2].to_vec(), "", 1, "gzip cannot be unpacked"),
        ("spreadsheet", b"PK\x03\x04".into(), "", 1, "save the table as CSV"),
    ];
    for (name, file, options, status, words) in other {
        suite.test(&format!("csv::{name}"), move || {
            let (found, text) = run(&file, options)?;
            anyhow::ensure!(found == Some(status), "it ended with {found:?}: {text}");
            expect_text(&text, &[words])
        });
    }
}
