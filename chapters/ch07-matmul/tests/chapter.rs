use ops::Shape;
use products::Problem;
use testing::{chapter_suite, expect_text, run_program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch07-matmul");
const EXPECTED: &[&str] =
    &["131  20  132  all seven", "[[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]]", "half the tiles"];

fn main() -> std::process::ExitCode {
    let mut suite = chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch07_matmul::EXPERIMENTS);
    suite.experiments(ch07_matmul::MORE_EXPERIMENTS);
    suite.on_sim("every_rung_at_awkward_shapes", |device| {
        ch07_matmul::shapes::awkward(&device.default_stream())
    });
    suite.test("once_runs_each_rung", || {
        expect_text(
            &run_program(PROGRAM, &["--once", "--size", "36"])?.1,
            &["ok: naive", "ok: strip", "ok: wide", "ok: tuned"],
        )
    });
    suite.on_sim("the_quick_check_sees_any_one_wrong_element", |device| {
        let stream = device.default_stream();
        for shape in [Shape::new(9, 300, 14), Shape::new(9, 300, 14).with_b_transposed()] {
            let problem = Problem::new(shape, |x| x)?;
            let (a, b) = (stream.clone_htod(&problem.a)?, stream.clone_htod(&problem.b)?);
            let c = stream.clone_dtoh(&ops::matmul(&stream, &a, &b, shape)?)?;
            problem.check(&c)?;
            for (at, error) in (0..c.len()).zip([0.01, f32::NAN].into_iter().cycle()) {
                let mut wrong = c.clone();
                wrong[at] += error;
                assert!(problem.check(&wrong).is_err());
            }
        }
        Ok(())
    });
    suite.run()
}
