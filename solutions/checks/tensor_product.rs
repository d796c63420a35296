#[path = "common/matrices.rs"]
mod matrices;
#[path = "common/tensor_cores.rs"]
mod tensor_cores;

use anyhow::Result;
use gpu::{Buffer, Stream};
use judge::Trial;
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use matrices::{LARGE, WHOLE_PRODUCTS, expect_matrix, factors, product, transposed};
use ops::{Cublas, Shape, f16};
use std::cell::RefCell;
use tensor_cores::{reads_only_fragments, upload, uses_tensor_cores};

type Product = fn(
    &Stream,
    &Buffer<u16>,
    &Buffer<u16>,
    &mut Buffer<f32>,
    usize,
    usize,
    usize,
) -> gpu::Result<()>;

pub fn check(trial: &Trial, answer: Product) -> Result<()> {
    let stream = &trial.default_stream();
    for (m, k, n) in trial.sizes(WHOLE_PRODUCTS.into_iter().chain([(192, 8, 256)]), LARGE) {
        let shape = Shape::new(m, k, n);
        let [a, b] = factors(shape);
        let expected = product(&a, &b, shape);
        let a = upload(stream, &a)?;
        let b = upload(stream, &transposed(&b, k, n))?;
        let c = RefCell::new(stream.alloc(m * n)?);
        trial.case(
            &format!("m = {m}, k = {k} and n = {n}"),
            || answer(stream, &a, &b, &mut c.borrow_mut(), m, k, n),
            |(), _| expect_matrix(&expected, &stream.clone_dtoh(&*c.borrow())?, n),
            |seen| {
                at_most(seen, &BYTES_COPIED, 0)?;
                uses_tensor_cores(seen, shape)?;
                // On a small product, large tiles are mostly padding, which an answer may read.
                if m * n > 10_000 && k > 8 { reads_only_fragments(seen, shape) } else { Ok(()) }
            },
        )?;

        if trial.is_timing()
            && let Ok(cublas) = Cublas::new(stream)
        {
            let [a, b] = [a, b].map(Buffer::cast::<f16>);
            let mut c = c.into_inner();
            trial.library("cuBLAS", || {
                cublas.matmul_into(&a, &b, &mut c, shape.with_b_transposed())
            });
        }
    }
    Ok(())
}
