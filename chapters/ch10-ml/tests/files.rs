//! `--csv`, on tables that can be learnt from and on those that cannot.

use anyhow::{Result, ensure};
use testing::{Suite, expect_text, run_program};

const GOOD: &str =
    "name,x,y,Kind\na,1,9,cat\nb,2,9,cat\nc,3,9,cat\nd,101,9,dog\ne,102,9,dog\nf,103,9,dog\n";

/// The same, with timestamps for `x`. As `f32`s they are all one number.
const TIMESTAMPS: &str = "name,x,y,Kind
a,1700000001,9,cat
b,1700000002,9,cat
c,1700000003,9,cat
d,1700000051,9,dog
e,1700000052,9,dog
f,1700000053,9,dog
";

fn run(table: impl AsRef<[u8]>, more: &str) -> Result<(Option<i32>, String)> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, table)?;
    let (path, more) = (file.path().to_string_lossy(), more.split_whitespace());
    let arguments = ["--device", "sim", "--csv", &path, "--label", "kind"].into_iter().chain(more);
    run_program(crate::PROGRAM, &arguments.collect::<Vec<_>>())
}

pub fn add(suite: &mut Suite) {
    suite.test("learns_from_a_file", || {
        let (status, text) =
            run(TIMESTAMPS.replace(',', ";").replace('\n', "\r\n"), "--drop name --k 1")?;
        ensure!(status == Some(0), "{text}");
        expect_text(
            &text,
            &[
                "6 rows of 2 feature(s) in 2 classes: 4 to learn from",
                "k = 1 gets 100.0%",
                "network gets 100.0%",
                "so they are counted from 1700000001",
                "the same in every row: `y`",
            ],
        )
    });
    // A k of 0 stops these once the table is loaded.
    suite.test("labels_that_are_one_number_are_two_classes", || {
        let table = GOOD.replace("cat", "1.1").replace("dog", "1.10");
        let (_, text) = run(table, "--drop name --k 0 --encoding utf-8")?;
        expect_text(&text, &["`1.1` on line 2 and `1.10` on line 5", "must be from 1 to 128"])
    });
    suite.test("reads_parquet", || {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, include_bytes!("../../../data/parquet/pandas.parquet"))?;
        let path = file.path().to_string_lossy();
        let arguments =
            ["--device=sim", "--parquet", &path, "--label=city", "--drop=rain", "--k=0"];
        let (_, text) = run_program(crate::PROGRAM, &arguments)?;
        expect_text(&text, &["`__index_level_0__` only names the rows", "must be from 1 to 128"])
    });
    let usual = "--drop name --k 1";
    for (name, (old, new), more, words) in [
        (
            "a_text_feature",
            ("", ""),
            "--k 1",
            "say --drop \"name\": the column `name` is not all numbers: line 2",
        ),
        ("a_missing_feature", ("102", ""), usual, "`x` is missing on line 6"),
        ("a_huge_feature", ("102", "1e300"), usual, "on line 6, and a feature must lie within"),
        ("a_missing_label", ("2,9,cat", "2,9,NA"), usual, "the label `Kind` is missing on line 3"),
        ("one_class", ("dog", "cat"), usual, "every row's `Kind` is `cat`"),
        ("too_large_a_k", ("", ""), "--drop name --k 5", "k is 5, and there are only 4 rows"),
        ("a_k_of_zero", ("", ""), "--drop name --k 0", "must be from 1 to 128"),
        ("no_features", ("", ""), "--drop name --drop x --drop y", "no features"),
        ("a_wrong_label", ("Kind", "sort"), usual, "the columns are `name`, `x`, `y`, `sort`"),
    ] {
        suite.test(&format!("refuses_{name}"), move || {
            let (status, text) = run(GOOD.replace(old, new), more)?;
            ensure!(status == Some(1), "it ended with {status:?}:\n{text}");
            expect_text(&text, &[words])
        });
    }
}
