//! `table-file`, on the Parquet files that `data/parquet/make.py` writes.

use anyhow::Result;
use table_file::{Csv, Format, Others, Wanted};
use testing::Suite;

const PYARROW: &[u8] = include_bytes!("../../../data/parquet/pyarrow.parquet");
const PANDAS: &[u8] = include_bytes!("../../../data/parquet/pandas.parquet");
const POLARS: &[u8] = include_bytes!("../../../data/parquet/polars.parquet");
const DUCKDB: &[u8] = include_bytes!("../../../data/parquet/duckdb.parquet");
const TYPES: &[u8] = include_bytes!("../../../data/parquet/types.parquet");

pub fn add(suite: &mut Suite) {
    let tests: [(&str, fn()); 4] = [
        ("reads_what_each_library_writes", reads_what_each_library_writes),
        ("reads_each_type_or_names_it", reads_each_type_or_names_it),
        ("damage_is_an_error", damage_is_an_error),
        ("a_table_with_no_room_is_refused", a_table_with_no_room_is_refused),
    ];
    for (name, test) in tests {
        suite.test(&format!("parquet::{name}"), move || {
            test();
            Ok(())
        });
    }
}

fn open(bytes: &[u8], wanted: Wanted, later: u64) -> Result<Csv> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    table_file::open(file.path(), Format::default(), wanted, |_| later)
}

/// Each column's name and values, with no spaces; or the error.
fn seen(bytes: &[u8], key: &str, others: Others) -> String {
    let table = match open(bytes, Wanted { key, others }, 0) {
        Ok(file) => file.table,
        Err(error) => return format!("{error:#}"),
    };
    let mut text = String::new();
    for (field, column) in table.schema_ref().fields().iter().zip(table.columns()) {
        let printed = format!("{column:?}");
        text.push_str(field.name());
        text.extend(printed.split_whitespace().skip(1));
    }
    text
}

fn reads_what_each_library_writes() {
    let table =
        r#"city["Köln","Oslo","Köln","Oslo","Bern",]rain[1.5,2.0,2.5,null,1000.0,]day[1,2,3,4,5,]"#;
    for file in [PYARROW, PANDAS, POLARS, DUCKDB] {
        assert_eq!(seen(file, "City", Others::AllBut(&[])), table);
    }
}

fn reads_each_type_or_names_it() {
    let text = r#"["ß",null,"",]"#;
    for (name, expected) in [
        ("i8", "[-128,null,127,]"),
        ("i16", "[-32768,null,32767,]"),
        ("i32", "[-2147483648,null,2147483647,]"),
        ("i64", "[-9223372036854775808,null,9223372036854775807,]"),
        ("u8", "[0,null,255,]"),
        ("u16", "[0,null,65535,]"),
        ("u32", "[0,null,4294967295,]"),
        ("u64", "[0,null,9223372036854775807,]"),
        ("required", "[1,2,3,]"),
        ("bool", "[1,null,0,]"),
        ("f32", "[0.5,null,NaN,]"),
        ("null", "[null,null,null,]"),
        ("string", text),
        ("large", text),
        ("view", text),
        ("dictionary", text),
        ("huge", "`huge`: 18446744073709551615 is too large"),
        ("brotli", "`brotli` is compressed with Brotli"),
        ("struct", "`struct` is of type struct,"),
        ("list", "`list` is of type list,"),
        ("date", "`date` is of type date,"),
        ("timestamp", "`timestamp` is of type timestamp,"),
        ("decimal", "`decimal` is of type decimal,"),
        ("binary", "`binary` is of type binary,"),
    ] {
        let found = seen(TYPES, name, Others::One(name));
        assert!(found.contains(expected), "{name} gives {found}");
    }
}

fn damage_is_an_error() {
    let good = DUCKDB;
    let read = |bytes: &[u8]| seen(bytes, "city", Others::AllBut(&[]));
    assert!(read(&good[..good.len() / 2]).contains("damaged or cut short"));
    // Not every change can be noticed, since these files have no checksums.
    let mut refused = 0;
    for at in 4..good.len() {
        let mut bytes = good.to_vec();
        bytes[at] ^= 0x7f;
        refused += usize::from(read(&bytes).contains("damaged"));
    }
    assert!(refused > good.len() / 4, "{refused} of {}", good.len());
}

fn a_table_with_no_room_is_refused() {
    let wanted = Wanted { key: "city", others: Others::One("rain") };
    for file in [b"city,rain\nOslo,1\n", POLARS] {
        let error = open(file, wanted, 1 << 60).err().unwrap();
        assert!(format!("{error:#}").contains("more of the host's memory"), "{error:#}");
    }
}
