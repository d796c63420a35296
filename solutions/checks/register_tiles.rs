#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use judge::Answer;
use matrices::{PRODUCTS, multiply, reads_once_a_tile};

pub fn check(answer: &Answer) -> Result<()> {
    let sides = [&PRODUCTS[..], &[(70, 9, 131)]].concat();
    multiply(answer, &sides, (4, 4), |counters, shape| reads_once_a_tile(counters, shape, 4))
}
