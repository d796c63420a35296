//! The edges of a picture, for a window that reaches beyond them.

/// Of `len` rows or columns, the nearest to number `place - radius`.
pub fn nearest(place: usize, radius: usize, len: usize) -> usize {
    place.saturating_sub(radius).min(len - 1)
}
