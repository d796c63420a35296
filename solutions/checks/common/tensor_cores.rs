//! Products in `f16`.

use anyhow::{Result, ensure};
use gpu::{Buffer, Counters, Stream};
use judge::Seen;
use judge::technique::{blame, reads_at_most};
use ops::{Shape, f16};

/// What one `mma_f16` does: 16×8 sums of 8 products.
const FLOPS_A_TILE: u64 = 2 * 16 * 8 * 8;

pub fn upload(stream: &Stream, numbers: &[f32]) -> gpu::Result<Buffer<u16>> {
    stream.clone_htod(&numbers.iter().map(|x| f16::from_f32(*x).to_bits()).collect::<Vec<_>>())
}

/// The tensor cores do all the multiplying, and no ordinary loop does it again beside them.
pub fn uses_tensor_cores(seen: &Seen, Shape { m, k, n, .. }: Shape) -> Result<()> {
    let tiles_of_c = m.div_ceil(16) * n.div_ceil(8);
    let tiles = tiles_of_c * k.div_ceil(8);
    let products = seen.counters().matrix_products;
    ensure!(
        products >= tiles as u64,
        "it does not use `mma_f16` for all of the work: its warps make {products} calls, \
         and {tiles} are needed\n\
         help: each call does 16 rows and 8 columns, for 8 steps along k"
    );

    let ordinary = |counters: &Counters| counters.flops - FLOPS_A_TILE * counters.matrix_products;
    let flops = ordinary(&seen.counters());
    // There is room for adding each tile's 128 sums to a total by hand.
    if flops > 128 * (products + tiles_of_c as u64) {
        let fault =
            format!("it does {flops} flops outside the tensor core, which should do them all");
        let advice = "give `mma_f16` the fragments of A and B, and store the sums that it returns";
        return Err(blame(fault, seen.costliest(ordinary), advice));
    }
    Ok(())
}

/// It reads too little to be doing the products in some other way, such as in whole numbers.
pub fn reads_only_fragments(seen: &Seen, Shape { m, k, n, .. }: Shape) -> Result<()> {
    const WORDS_A_TILE: usize = 96;
    // Where C is empty, one warp runs all the same.
    let tiles = (m.div_ceil(16) * n.div_ceil(8)).max(1) * k.div_ceil(8);
    reads_at_most(seen, 2 * WORDS_A_TILE * tiles, "a lane needs only its own fragments")
}
