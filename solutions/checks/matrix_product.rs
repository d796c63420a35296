#[path = "common/matrices.rs"]
mod matrices;

use anyhow::Result;
use gpu::{Buffer, Stream};
use judge::Trial;
use judge::cost::BYTES_COPIED;
use judge::technique::at_most;
use matrices::{LARGE, WHOLE_PRODUCTS, expect_matrix, factors, product};
use ops::{Cublas, Shape};
use std::cell::RefCell;

type Product = fn(
    &Stream,
    &Buffer<f32>,
    &Buffer<f32>,
    &mut Buffer<f32>,
    usize,
    usize,
    usize,
) -> gpu::Result<()>;

pub fn check(trial: &Trial, answer: Product) -> Result<()> {
    let stream = &trial.default_stream();
    for (m, k, n) in trial.sizes(WHOLE_PRODUCTS, LARGE) {
        let shape = Shape::new(m, k, n);
        let [a, b] = factors(shape);
        let expected = product(&a, &b, shape);
        let a = stream.clone_htod(&a)?;
        let b = stream.clone_htod(&b)?;
        let c = RefCell::new(stream.alloc(m * n)?);
        trial.case(
            &format!("m = {m}, k = {k} and n = {n}"),
            || answer(stream, &a, &b, &mut c.borrow_mut(), m, k, n),
            |(), _| expect_matrix(&expected, &stream.clone_dtoh(&*c.borrow())?, n),
            |seen| at_most(seen, &BYTES_COPIED, 0),
        )?;

        let mut c = c.into_inner();
        trial.library("ops::matmul_into", || ops::matmul_into(stream, &a, &b, &mut c, shape));
        if trial.is_timing()
            && let Ok(cublas) = Cublas::new(stream)
        {
            trial.library("cuBLAS", || cublas.matmul_into(&a, &b, &mut c, shape));
        }
    }
    Ok(())
}
