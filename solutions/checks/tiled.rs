#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use judge::Answer;
use matrices::{PRODUCTS, multiply, reads_once_a_tile};

pub fn check(answer: &Answer) -> Result<()> {
    multiply(answer, &PRODUCTS, (1, 1), |counters, shape| reads_once_a_tile(counters, shape, 16))
}
