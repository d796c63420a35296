#[path = "common/dot_products.rs"]
mod dot_products;

use anyhow::Result;
use judge::{Answer, Case};

pub fn check(answer: &Answer) -> Result<()> {
    for len in answer.lengths() {
        dot_products::check(answer, len, Case::list(len, 256))?;
    }
    Ok(())
}
