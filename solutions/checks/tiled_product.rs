#[path = "common/matrices.rs"]
mod matrices;
#[path = "common/tensor_cores.rs"]
mod tensor_cores;

use anyhow::Result;
use gpu::Arg;
use judge::Answer;
use matrices::{PRODUCTS, case, factors, product};
use ops::Shape;
use tensor_cores::{upload, uses_tensor_cores};

pub fn check(answer: &Answer) -> Result<()> {
    for (m, k, n) in PRODUCTS {
        let shape = Shape::new(m, k, n);
        let [a, b] = factors(shape);
        let (expected, c) = (product(&a, &b, shape), answer.stream.alloc(m * n)?);
        let transposed: Vec<f32> = (0..n * k).map(|i| b[i % k * n + i / k]).collect();
        let (a, b) = (upload(answer, &a)?, upload(answer, &transposed)?);
        let arguments = [
            Arg::slice(&a),
            Arg::slice(&b),
            Arg::pointer(&c),
            Arg::value(m),
            Arg::value(n),
            Arg::value(k),
        ];
        answer.run(&case(shape, (16, 8), (32, 1)), &arguments, &c, &expected, |counters| {
            uses_tensor_cores(counters, shape)
        })?;
    }
    Ok(())
}
