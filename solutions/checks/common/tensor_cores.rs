//! Products in `f16`.

use anyhow::{Result, ensure};
use gpu::{Buffer, Counters};
use judge::Answer;
use ops::{Shape, f16};

pub fn upload(answer: &Answer, numbers: &[f32]) -> gpu::Result<Buffer<u16>> {
    answer
        .stream
        .clone_htod(&numbers.iter().map(|x| f16::from_f32(*x).to_bits()).collect::<Vec<_>>())
}

pub fn uses_tensor_cores(counters: &Counters, Shape { m, k, n, .. }: Shape) -> Result<()> {
    let tiles = m.div_ceil(16) * n.div_ceil(8) * k.div_ceil(8);
    ensure!(
        counters.matrix_products >= tiles as u64,
        "it does not use `mma_f16` for all of the work"
    );
    Ok(())
}
