//! The order in which blocks take the tiles of a product.

// ANCHOR: grouped_order
/// The row and column of tile `number`, of `down`×`across` tiles, in grouped order.
///
/// The order runs down a group of `group_rows` rows before it moves across. So the blocks that run
/// together make up a square, more or less, and find each other's parts of A and B in the cache.
#[inline(always)]
pub fn tile_at(number: u32, (down, across): (usize, usize), group_rows: u32) -> (usize, usize) {
    // A whole group has `group_rows * across` tiles.
    let group = number / group_rows / (across as u32).max(1);
    let first_row = group * group_rows;
    let in_group = number - first_row * across as u32;
    // The last group may have fewer rows.
    let height = (down as u32 - first_row).clamp(1, group_rows);
    let row = first_row + in_group % height;
    let column = in_group / height;
    (row as usize, column as usize)
}
// ANCHOR_END: grouped_order
