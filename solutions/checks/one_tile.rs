#[path = "common/matrices.rs"]
mod matrices;
#[path = "common/tensor_cores.rs"]
mod tensor_cores;

use anyhow::Result;
use gpu::Arg;
use judge::Answer;
use matrices::{case, factors, product};
use ops::Shape;
use tensor_cores::{reads_only_fragments, upload, uses_tensor_cores};

pub fn check(answer: &Answer) -> Result<()> {
    let shape = Shape::new(16, 8, 8);
    let [a, b] = factors(shape);
    let (expected, c) = (product(&a, &b, shape), answer.stream.alloc(16 * 8)?);
    let (a, b) = (upload(&answer.stream, &a)?, upload(&answer.stream, &b)?);
    let arguments = [Arg::slice(&a), Arg::slice(&b), Arg::pointer(&c)];
    answer.run(&case(shape, (16, 8), (32, 1)), &arguments, &c, &expected, |seen| {
        uses_tensor_cores(seen, shape)?;
        reads_only_fragments(seen, shape)
    })
}
