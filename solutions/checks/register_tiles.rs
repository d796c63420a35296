#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use judge::Answer;
use matrices::{PRODUCTS, multiply, reads_once_a_tile};

pub fn check(answer: &Answer) -> Result<()> {
    let sides = [&PRODUCTS[..], &[(70, 9, 131), (128, 4, 256)]].concat();
    multiply(answer, &sides, (4, 4), |seen, shape| {
        let advice = "each call of `from_a` or `from_b` is a read. At each depth,\n\
                      read four of each into arrays, and then make the 16 products from those";
        reads_once_a_tile(seen, shape, 4, advice)
    })
}
