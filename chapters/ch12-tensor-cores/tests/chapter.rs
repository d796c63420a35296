use ch12_tensor_cores::{formats::as_f16, ladder::multiply_f16};
use ops::{Shape, f16};
use products::Problem;
use testing::{Ignored, chapter_suite};

const EXPECTED: &[&str] = &["3.140625  256   99840", "row 0:  [14.0, 12.0, 10.0,", "Hopper"];

fn main() -> std::process::ExitCode {
    let mut suite = chapter_suite(env!("CARGO_BIN_EXE_ch12-tensor-cores"), EXPECTED);
    suite.experiments(&ch12_tensor_cores::EXPERIMENTS);
    suite.on_both("f16_rungs_at_awkward_shapes", |device| {
        let stream = device.default_stream();
        for (m, k, n) in
            [(1, 1, 1), (17, 33, 9), (1, 8, 1), (131, 40, 67), (5, 72, 258), (4, 0, 4), (0, 8, 8)]
        {
            let problem = Problem::new(Shape::new(m, k, n).with_b_transposed(), as_f16)?;
            let upload = |all: &[f32]| {
                stream.clone_htod(&all.iter().map(|x| f16::from_f32(*x)).collect::<Vec<_>>())
            };
            let (a, b) = (upload(&problem.a)?, upload(&problem.b)?);
            for through_shared in [false, k.is_multiple_of(8)] {
                let mut c = stream.clone_htod(&vec![f32::NAN; m * n])?;
                match multiply_f16(&stream, (&a, &b, &mut c), problem.shape, through_shared) {
                    Err(gpu::Error::TooOld(reason)) => return Err(Ignored(reason).into()),
                    launched => launched?,
                }
                problem.check(&stream.clone_dtoh(&c)?)?;
            }
        }
        Ok(())
    });
    suite.run()
}
