//! Uneven rows, in the CSR format.

use judge::random_whole;

/// So many `rows` of up to `most` entries. A quarter are empty, and so are the first and the last
/// where there are several.
pub fn row_lengths(rows: usize, most: u32) -> Vec<u32> {
    let mut lengths = random_whole(1, rows, 1..most + 1);
    for (row, quarter) in random_whole(2, rows, 0..4).into_iter().enumerate() {
        let is_an_end = row == 0 || row == rows - 1;
        if rows > 4 && (quarter == 0 || is_an_end) {
            lengths[row] = 0;
        }
    }
    lengths
}

/// Where each row starts, and then where the last ends.
pub fn offsets_of(lengths: &[u32]) -> Vec<u32> {
    let mut offsets = vec![0];
    let mut total = 0;
    for length in lengths {
        total += length;
        offsets.push(total);
    }
    offsets
}

/// The positions of the entries of `row`.
pub fn entries(offsets: &[u32], row: usize) -> std::ops::Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

/// Which places of a sparse matrix hold an entry. For a graph, its edges.
pub struct Pattern {
    pub offsets: Vec<u32>,
    pub columns: Vec<u32>,
}

impl Pattern {
    /// Each row's columns are different, rising, and below `width`, which no length may exceed.
    pub fn random(lengths: &[u32], width: u32) -> Self {
        let offsets = offsets_of(lengths);
        let mut columns = random_whole(3, offsets[lengths.len()] as usize, 0..u32::MAX);
        for (row, length) in lengths.iter().enumerate() {
            let own = &mut columns[entries(&offsets, row)];
            for column in own.iter_mut() {
                *column %= width - length + 1;
            }
            own.sort_unstable();
            for (place, column) in own.iter_mut().enumerate() {
                *column += place as u32;
            }
        }
        Self { offsets, columns }
    }

    pub fn of_rows(rows: &[Vec<u32>]) -> Self {
        let lengths: Vec<u32> = rows.iter().map(|row| row.len() as u32).collect();
        Self { offsets: offsets_of(&lengths), columns: rows.concat() }
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.columns[entries(&self.offsets, row)]
    }
}

/// The numbers below `len`, in a seeded order.
pub fn shuffled(len: usize) -> Vec<u32> {
    let mut numbers: Vec<u32> = (0..len as u32).collect();
    for (i, draw) in random_whole(4, len, 0..u32::MAX).into_iter().enumerate() {
        numbers.swap(i, draw as usize % (i + 1));
    }
    numbers
}
