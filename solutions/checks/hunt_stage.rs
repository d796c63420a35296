#[path = "common/matrices.rs"]
mod matrices;

use anyhow::{Result, ensure};
use gpu::{Arg, Swizzle, bf16};
use judge::Answer;
use matrices::{LARGE, case, factors, product, transposed};
use ops::Shape;

const TILE: (usize, usize) = (64, 256);
const TILE_K: usize = 64;
const THREADS: u32 = 160;
const SHARED_BYTES: u32 = 82 << 10;

pub fn check(answer: &Answer) -> Result<()> {
    let small = [(1, 8, 1), (3, 128, 5), (2, 328, 259), (897, 16, 3)];
    for (m, k, n) in answer.trial.sizes(small, LARGE) {
        let stream = &answer.stream;
        let shape = Shape::new(m, k, n);
        let [a, b] = factors(shape);
        let expected = product(&a, &b, shape);
        let c = stream.alloc(m * n)?;
        let upload = |numbers: &[f32]| {
            stream.clone_htod(&numbers.iter().map(|x| bf16::from_f32(*x)).collect::<Vec<_>>())
        };
        let a = upload(&a)?;
        let b = upload(&transposed(&b, k, n))?;
        let arguments = [
            Arg::value(stream.tensor_map(&a, [m, k], [TILE.0, TILE_K], Swizzle::Bytes128)?),
            Arg::value(stream.tensor_map(&b, [n, k], [TILE.1, TILE_K], Swizzle::Bytes128)?),
            Arg::pointer(&c),
            Arg::value(m),
            Arg::value(n),
            Arg::value(k),
        ];
        let mut case = case(shape, TILE, (THREADS, 1));
        case.config = case.config.with_large_shared_mem(SHARED_BYTES);
        answer.run(&case, &arguments, &c, &expected, |seen| {
            ensure!(
                seen.counters().matrix_products > 0,
                "it makes no product on the tensor cores\n\
                 help: keep the ring and `wgmma_bf16`, and mend when a stage is given back"
            );
            Ok(())
        })?;
    }
    Ok(())
}
