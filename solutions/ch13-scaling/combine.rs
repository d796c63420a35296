//! Means cannot be added, but sums and counts can, in any order and any grouping. An empty part
//! then adds 0 to both, where its mean would be NaN. Every job in this chapter keeps its summaries
//! in such a form, and divides last.

use anyhow::Result;
use arrays::Array;

pub fn combine(parts: &[Array]) -> Result<f64> {
    let (mut total, mut count) = (0.0, 0);
    for part in parts {
        total += part.sum()?;
        count += part.len();
    }
    Ok(total / count as f64)
}
