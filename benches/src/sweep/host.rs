//! Work that starts or ends in the host's ordinary memory.

use super::draw::{Kind, any, long};
use super::lists::SPREADS;
use super::tables::{Table, above};
use super::{Operation, Run, expect, made, uniform};
use anyhow::{Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use csv_file::{Csv, Options};
use dataframes::Frame;

pub const ALL: &[Operation] = &[
    Operation {
        name: "copy",
        kinds: &[Kind { name: "numbers", sides: &[long(256, 100_000_000)] }],
        variants: &["to the device", "to the host"],
        draws: 12,
        run: copy,
    },
    Operation {
        name: "query with upload",
        kinds: &[Kind { name: "rows", sides: &[long(10_000, 60_000_000)] }],
        variants: SPREADS,
        draws: 8,
        run: query,
    },
    Operation {
        name: "CSV file",
        kinds: &[
            Kind { name: "narrow", sides: &[long(100, 2_000_000), any(2, 8)] },
            Kind { name: "wide", sides: &[long(100, 100_000), any(20, 200)] },
        ],
        variants: &["numbers", "mixed"],
        draws: 6,
        run: csv,
    },
];

fn copy(run: &Run) -> Result<f64> {
    let (stream, [len]) = (run.stream, run.sides());
    let check = |found: &[f32]| expect(found, (len, 0.0), |i| uniform(1, i));
    if run.case.variant == "to the host" {
        let numbers = ops::random_uniform(stream, 1, len)?;
        return run.check_and_time(
            vec![0.0; len],
            |to| stream.memcpy_dtoh(&numbers, to),
            |to, ()| check(to),
        );
    }
    let numbers = made(len, |i| uniform(1, i));
    run.check_and_time(
        stream.alloc_zeros(len)?,
        |to| stream.memcpy_htod(&numbers, to),
        |to, ()| check(&stream.clone_dtoh(to)?),
    )
}

/// Chapter 9's query: the mean of each key's values above a half.
fn query(run: &Run) -> Result<f64> {
    let table = Table::new(run.case.sides[0], &run.case.variant)?;
    let work = |(): &mut ()| {
        let frame = Frame::from_arrow(run.stream.device(), &table.batch)?;
        above(&frame, 0.5)?.group_mean("key", "value")
    };
    run.check_and_time((), work, |(), found| table.expect_groups(&found, 0.5))
}

/// Columns of whole numbers and of fractions in turn. In a mixed file every third is text, some quoted.
fn csv(run: &Run) -> Result<f64> {
    let [rows, columns] = run.sides();
    let is_text = |column: usize| run.case.variant == "mixed" && column % 3 == 1;
    let number = |row: usize, column: usize| (1e6 * uniform(1, row * columns + column)) as i64;
    let text = |number: i64| format!("item{} {number}", if number % 10 == 0 { "," } else { "" });
    let cell = |row, column| match number(row, column) {
        number if is_text(column) && number % 10 == 0 => format!("\"{}\"", text(number)),
        number if is_text(column) => text(number),
        number if column % 2 == 0 => number.to_string(),
        number => format!("{:.4}", number as f64 / 1e4),
    };
    let line = |cell: &dyn Fn(usize) -> String| {
        (0..columns).map(cell).collect::<Vec<_>>().join(",") + "\n"
    };
    let file = line(&|column| format!("c{column}"))
        + &made(rows, |row| line(&|column| cell(row, column))).concat();
    std::fs::write(run.folder.join(format!("{}-{rows}-{columns}.csv", run.case.variant)), &file)?;

    run.check_and_time(
        (),
        |()| Csv::parse(file.as_bytes(), Options::default()),
        |(), csv| {
            ensure!(
                csv.table.num_columns() == columns && csv.table.num_rows() == rows,
                "its shape is wrong"
            );
            for (column, found) in csv.table.columns().iter().enumerate() {
                let is_right = |row| match number(row, column) {
                    number if is_text(column) => {
                        found.as_string::<i32>().value(row) == text(number)
                    }
                    number if column % 2 == 0 => {
                        found.as_primitive::<Int64Type>().value(row) == number
                    }
                    number => found.as_primitive::<Float64Type>().value(row) == number as f64 / 1e4,
                };
                ensure!(
                    made(rows, is_right).iter().all(|is_right| *is_right),
                    "column {column} is wrong"
                );
            }
            Ok(())
        },
    )
}
