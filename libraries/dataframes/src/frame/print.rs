//! Showing a table.

use super::Frame;
use anyhow::Result;
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use course::{Table, grouped};
use serde_json::{Value, json};

/// One cell of a column that came from a [`Frame`], as JSON. NaN and the infinities are strings.
pub fn cell(array: &dyn Array, row: usize) -> Value {
    if array.is_null(row) {
        Value::Null
    } else if let Some(ints) = array.as_primitive_opt::<Int64Type>() {
        json!(ints.value(row))
    } else if let Some(x) = array.as_primitive_opt::<Float64Type>().map(|all| all.value(row)) {
        if x.is_finite() { json!(x) } else { json!(x.to_string()) }
    } else {
        json!(array.as_string_opt::<i32>().map(|texts| texts.value(row)))
    }
}

impl Frame {
    /// The first `rows` rows as a table. Only those are copied to the host.
    pub fn preview(&self, rows: usize) -> Result<String> {
        let (shown, mut table) =
            (self.head(rows)?.to_arrow()?, Table::new(&self.names().collect::<Vec<_>>()));
        for (column, array) in shown.columns().iter().enumerate() {
            if array.as_string_opt::<i32>().is_some() {
                table.mark_as_text(column);
            }
        }
        let text = |value: Value| match (value.as_f64().filter(|_| value.is_f64()), value.as_str())
        {
            (Some(x), _) if x == 0.0 || (0.1..1e12).contains(&x.abs()) => format!("{x:.2}"),
            (Some(x), _) => format!("{x:.2e}"),
            // A line break or an escape code would upset the table.
            (_, Some(text)) => text.replace(char::is_control, " "),
            _ => value.to_string(),
        };
        for row in 0..shown.num_rows() {
            table.text_row(shown.columns().iter().map(|array| text(cell(array, row))).collect());
        }
        Ok(match self.rows() - shown.num_rows() {
            0 => table.to_string(),
            more => format!("{table}\n… and {} more", grouped(more as u64)),
        })
    }
}
