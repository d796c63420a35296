#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use judge::Answer;
use judge::technique::any;
use matrices::{PRODUCTS, multiply};

pub fn check(answer: &Answer) -> Result<()> {
    multiply(answer, &PRODUCTS, (1, 1), |seen, _| any(seen))
}
