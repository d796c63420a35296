//! What coalesced access may cost.

/// What 32 neighbours may touch: more where rows do not start at the start of a sector.
pub fn sectors(row: usize) -> u64 {
    if row.is_multiple_of(32) { 4 } else { 6 }
}
