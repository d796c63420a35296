//! Columns with nulls, in Arrow's layout.

use judge::{Answer, random_whole};

/// Numbers near zero, of which about one in six is null.
pub fn delays(seed: usize, len: usize) -> Vec<Option<i32>> {
    random_whole(seed, len, 0..24).into_iter().map(|x| (x < 20).then_some(x as i32 - 8)).collect()
}

pub fn bitmap(column: &[Option<i32>]) -> Vec<u32> {
    column
        .chunks(32)
        .map(|rows| rows.iter().rev().fold(0, |word, row| word << 1 | u32::from(row.is_some())))
        .collect()
}

/// A column's two buffers. Its null rows hold a number that would be noticed.
pub fn upload(
    answer: &Answer,
    column: &[Option<i32>],
) -> gpu::Result<(gpu::Buffer<i32>, gpu::Buffer<u32>)> {
    let values: Vec<i32> = column.iter().map(|row| row.unwrap_or(777)).collect();
    Ok((answer.stream.clone_htod(&values)?, answer.stream.clone_htod(&bitmap(column))?))
}
