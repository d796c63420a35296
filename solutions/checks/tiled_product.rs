#[path = "common/matrices.rs"]
mod matrices;
#[path = "common/tensor_cores.rs"]
mod tensor_cores;

use anyhow::Result;
use gpu::Arg;
use judge::Answer;
use matrices::{LARGE, PRODUCTS, case, factors, product, transposed};
use ops::Shape;
use tensor_cores::{reads_only_fragments, upload, uses_tensor_cores};

pub fn check(answer: &Answer) -> Result<()> {
    for (m, k, n) in answer.trial.sizes(PRODUCTS, LARGE) {
        let shape = Shape::new(m, k, n);
        let [a, b] = factors(shape);
        let (expected, c) = (product(&a, &b, shape), answer.stream.alloc(m * n)?);
        let (a, b) = (upload(&answer.stream, &a)?, upload(&answer.stream, &transposed(&b, k, n))?);
        let arguments = [
            Arg::slice(&a),
            Arg::slice(&b),
            Arg::pointer(&c),
            Arg::value(m),
            Arg::value(n),
            Arg::value(k),
        ];
        answer.run(&case(shape, (16, 8), (32, 1)), &arguments, &c, &expected, |seen| {
            uses_tensor_cores(seen, shape)?;
            reads_only_fragments(seen, shape)
        })?;
    }
    Ok(())
}
