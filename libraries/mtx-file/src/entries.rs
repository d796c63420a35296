//! The lines after the banner: the sizes, and then an entry a line.

use crate::banner::{Banner, Symmetry};
use crate::{MOST_ENTRIES, MOST_ROWS, Mtx};
use anyhow::{Context, Result, bail, ensure};

pub fn read(text: &str) -> Result<Mtx> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    let mut lines = (1usize..).zip(lines).filter(|(_, line)| !line.is_empty());
    let on_line = |number: usize| move || format!("line {number}");

    let (number, line) = lines.next().context("it is empty")?;
    let banner = Banner::parse(line).with_context(on_line(number))?;
    let mut lines = lines.filter(|(_, line)| !line.starts_with('%'));
    let (sizes_line, line) = lines.next().context("it is cut short: no line gives its size")?;
    let (mut matrix, promised) = sizes(&banner, line).with_context(on_line(sizes_line))?;

    let mut array_places = array_places(&banner, matrix.rows, matrix.columns);
    let mut found = 0;
    for (number, line) in lines {
        ensure!(
            found < promised,
            "line {number}: there are more entries than the {promised} that line {sizes_line} gives"
        );
        let place = if banner.is_array { array_places.next() } else { None };
        add_entry(&mut matrix, &banner, place, line).with_context(on_line(number))?;
        found += 1;
    }
    ensure!(
        found == promised,
        "it is cut short: line {sizes_line} gives {promised} entries, and there are {found}"
    );
    Ok(matrix)
}

/// A line's words, up to any comment. One more than any line needs is enough to refuse it.
fn words(line: &str) -> Vec<&str> {
    line.split('%').next().unwrap_or_default().split_whitespace().take(4).collect()
}

/// A word as a message can show it.
fn shown(word: &str) -> String {
    word.chars().take(30).flat_map(char::escape_debug).collect()
}

/// A matrix with no entries yet, and how many lines of them should follow.
fn sizes(banner: &Banner, line: &str) -> Result<(Mtx, usize)> {
    let numbers: Option<Vec<usize>> = words(line).iter().map(|word| word.parse().ok()).collect();
    let (rows, columns, listed) = match (numbers.as_deref(), banner.is_array) {
        (Some(&[rows, columns, listed]), false) => (rows, columns, Some(listed)),
        (Some(&[rows, columns]), true) => (rows, columns, None),
        (_, false) => bail!("it should give the numbers of rows, columns and entries"),
        (_, true) => bail!("it should give the numbers of rows and columns"),
    };
    ensure!(
        rows.max(columns) <= MOST_ROWS,
        "the matrix is {rows}×{columns}, and the limit is {MOST_ROWS} a side"
    );
    ensure!(
        banner.symmetry == Symmetry::General || rows == columns,
        "a symmetric matrix must be square, and this is {rows}×{columns}"
    );
    let promised = listed.unwrap_or(match banner.symmetry {
        Symmetry::General => rows * columns,
        Symmetry::Symmetric => rows * (rows + 1) / 2,
        Symmetry::Skew => rows * rows.saturating_sub(1) / 2,
    });
    ensure!(promised <= MOST_ENTRIES, "it has {promised} entries, and the limit is {MOST_ENTRIES}");
    Ok((Mtx { rows, columns, entries: Vec::new() }, promised))
}

/// The places whose values an `array` lists, in order.
fn array_places(
    banner: &Banner,
    rows: usize,
    columns: usize,
) -> impl Iterator<Item = (u32, u32)> + use<> {
    let symmetry = banner.symmetry;
    (0..columns as u32).flat_map(move |column| {
        let first_row = match symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => column,
            Symmetry::Skew => column + 1,
        };
        (first_row..rows as u32).map(move |row| (row, column))
    })
}

fn add_entry(
    matrix: &mut Mtx,
    banner: &Banner,
    array_place: Option<(u32, u32)>,
    line: &str,
) -> Result<()> {
    let place = |row, column| {
        anyhow::Ok((index("row", row, matrix.rows)?, index("column", column, matrix.columns)?))
    };
    let ((row, column), value) = match (&words(line)[..], array_place, banner.is_pattern) {
        (&[value], Some(place), _) => (place, number(value)?),
        (&[row, column], None, true) => (place(row, column)?, 1.0),
        (&[row, column, value], None, false) => (place(row, column)?, number(value)?),
        (_, Some(_), _) => bail!("an `array` has one value a line"),
        (_, None, true) => bail!("an entry of a `pattern` is a row and a column, with no value"),
        (_, None, false) => bail!("an entry is a row, a column and a value"),
    };
    if banner.is_array && value == 0.0 {
        return Ok(());
    }
    matrix.entries.push((row, column, value));
    match banner.symmetry {
        Symmetry::Symmetric if row != column => matrix.entries.push((column, row, value)),
        Symmetry::Skew if row != column => matrix.entries.push((column, row, -value)),
        Symmetry::Skew => {
            ensure!(value == 0.0, "a skew-symmetric matrix has zeros on its diagonal")
        }
        _ => {}
    }
    Ok(())
}

/// A file counts rows and columns from 1, and the result is from 0.
fn index(what: &str, word: &str, len: usize) -> Result<u32> {
    match word.parse::<usize>() {
        Ok(index) if (1..=len).contains(&index) => Ok(index as u32 - 1),
        _ => bail!("there is no {what} `{}`: they are whole numbers from 1 to {len}", shown(word)),
    }
}

fn number(word: &str) -> Result<f32> {
    // Fortran writes an exponent with a D.
    let parsed = word.parse::<f32>().or_else(|_| word.replace(['D', 'd'], "e").parse());
    let value = parsed.ok().with_context(|| format!("`{}` is not a number", shown(word)))?;
    ensure!(value.is_finite(), "`{}` is not a finite number that an f32 can hold", shown(word));
    Ok(value)
}
