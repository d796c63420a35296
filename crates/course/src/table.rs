//! Plain-text tables.

use std::fmt::{self, Display};
use unicode_width::UnicodeWidthStr;

/// Columns under headings. A column that holds numbers is set to the right.
pub struct Table {
    rows: Vec<Vec<String>>,
    text_columns: Vec<usize>,
}

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let rows = vec![headings.iter().map(|heading| heading.to_string()).collect()];
        Self { rows, text_columns: Vec::new() }
    }

    /// Sets a column to the left even if it looks like numbers, as a code such as "9E" does.
    pub fn mark_as_text(&mut self, column: usize) {
        self.text_columns.push(column);
    }

    pub fn row(&mut self, cells: &[&dyn Display]) {
        self.text_row(cells.iter().map(|cell| cell.to_string()).collect());
    }

    pub fn text_row(&mut self, cells: Vec<String>) {
        assert_eq!(cells.len(), self.rows[0].len(), "a row has a cell for each heading");
        self.rows.push(cells);
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![String::new(); self.rows.len() + 1];
        for column in 0..self.rows[0].len() {
            let mut cells: Vec<_> = self.rows.iter().map(|row| row[column].clone()).collect();
            let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
            let is_numeric = !self.text_columns.contains(&column)
                && cells[1..].iter().any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()));
            cells.insert(1, "-".repeat(width));
            for (line, cell) in lines.iter_mut().zip(cells) {
                let gap = " ".repeat(width - cell.width());
                *line +=
                    &if is_numeric { format!("{gap}{cell}  ") } else { format!("{cell}{gap}  ") };
            }
        }
        f.write_str(&lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"))
    }
}

/// `30000000` as `30,000,000`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_line_up_on_a_terminal() {
        let mut table = super::Table::new(&["city", "n"]);
        table.row(&[&"東京都", &1]);
        table.row(&[&"Lie\u{300}ge", &22]);
        let expected = "city     n\n------  --\n東京都   1\nLie\u{300}ge   22";
        assert_eq!(table.to_string(), expected);
    }
}
