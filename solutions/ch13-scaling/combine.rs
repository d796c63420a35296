//! Means cannot be added, but sums and counts can, in any order and any grouping. An empty part
//! then adds 0 to both, where its mean would be NaN. Every job in this chapter keeps its summaries
//! in such a form, and divides last.

use anyhow::Result;
use arrays::Array;

/// Gives the mean of all the numbers in all the `parts`.
pub fn combine(parts: &[Array]) -> Result<f64> {
    let mut total = 0.0;
    let mut count = 0;
    for part in parts {
        total += part.sum()?;
        count += part.len();
    }
    Ok(total / count as f64)
}
