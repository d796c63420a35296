#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use judge::Answer;
use judge::technique::through_shared_memory;
use matrices::{PRODUCTS, multiply, reads_once_a_tile};

pub fn check(answer: &Answer) -> Result<()> {
    multiply(answer, &PRODUCTS, (1, 1), |seen, shape| {
        let advice = "each thread should read one number of A and one of B for each 16 steps along k,\n\
                      and get the rest from the tiles";
        reads_once_a_tile(seen, shape, 16, advice)?;
        through_shared_memory(seen, shape.m * shape.n * shape.k / 16)
    })
}
