//! One small matrix in each layout, and its merge path.

use crate::products::by_equal_shares;
use anyhow::Result;
use course::{Table, check_against_cpu, section};
use gpu::Stream;
use kernels::merge_path::rows_finished;
use sparse::{Csr, Matrix};

/// A short row, an empty one, a full one, and another short one.
fn small() -> Result<Csr> {
    let offsets = vec![0, 2, 2, 7, 8];
    let columns = vec![0, 3, 0, 1, 2, 3, 4, 2];
    let values = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0];
    Csr::new(offsets, columns, values, 5)
}

// ANCHOR: ell
/// The column of an entry that is only padding.
const NO_COLUMN: u32 = u32::MAX;

/// The columns and values in ELL form: every row's first entry, then every row's second, and so on.
pub fn ell(csr: &Csr) -> (Vec<u32>, Vec<f32>) {
    let rows = csr.rows();
    let mut columns = vec![NO_COLUMN; rows * csr.longest_row()];
    let mut values = vec![0.0; columns.len()];
    for row in 0..rows {
        for (turn, entry) in csr.row(row).enumerate() {
            columns[turn * rows + row] = csr.columns()[entry];
            values[turn * rows + row] = csr.values()[entry];
        }
    }
    (columns, values)
}
// ANCHOR_END: ell

/// Each entry's row, which is what COO has in place of offsets.
pub fn rows_of(csr: &Csr) -> Vec<u32> {
    csr.entries().map(|(row, _, _)| row).collect()
}

fn print_list<T: ToString>(name: &str, list: impl IntoIterator<Item = T>) {
    let cells: String = list.into_iter().map(|cell| format!("{:>3}", cell.to_string())).collect();
    println!("  {name:8}{cells}");
}

/// Prints the matrix whole, and then as COO, CSR and ELL.
pub fn three_layouts() -> Result<()> {
    section("Three layouts");
    let csr = small()?;
    println!("the matrix");
    for row in 0..csr.rows() {
        let mut cells = vec![".".to_string(); csr.width()];
        for entry in csr.row(row) {
            cells[csr.columns()[entry] as usize] = csr.values()[entry].to_string();
        }
        print_list(&format!("row {row}"), cells);
    }
    for (layout, name, list) in
        [("COO", "rows", &rows_of(&csr)[..]), ("CSR", "offsets", csr.offsets())]
    {
        println!("{layout}");
        print_list(name, list);
        print_list("columns", csr.columns());
        print_list("values", csr.values());
    }
    println!("ELL");
    let (columns, values) = ell(&csr);
    print_list(
        "columns",
        columns
            .iter()
            .map(|column| if *column == NO_COLUMN { "-".into() } else { column.to_string() }),
    );
    print_list("values", values);
    Ok(())
}

/// Shares the small matrix's 12 steps among four threads.
pub fn merge_path(stream: &Stream) -> Result<()> {
    section("A merge path");
    const SHARE: usize = 3;
    let csr = small()?;
    let mut steps = Vec::new();
    for row in 0..csr.rows() {
        steps.extend(csr.row(row).map(|entry| format!("entry {entry}")));
        steps.push(format!("finish row {row}"));
    }
    let mut table = Table::new(&["thread", "first_step", "row", "entry", "its steps"]);
    table.mark_as_text(4);
    for (thread, own_steps) in steps.chunks(SHARE).enumerate() {
        let first_step = thread * SHARE;
        let row = rows_finished(csr.offsets(), first_step);
        table.row(&[&thread, &first_step, &row, &(first_step - row), &own_steps.join(", ")]);
    }
    println!("{table}");

    let ones = vec![1.0; csr.width()];
    let mut y = stream.alloc(csr.rows())?;
    by_equal_shares(
        stream,
        &Matrix::new(stream, &csr)?,
        &stream.clone_htod(&ones)?,
        &mut y,
        SHARE,
    )?;
    let found = stream.clone_dtoh(&y)?;
    println!("with x all ones, y is {found:?}");
    check_against_cpu(&csr.multiply_on_cpu(&ones), &found)
}
