use ch02_placement::{exact_gram_sum, gram_sum_on_cpu};
use testing::{chapter_suite, expect_text, run_program};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ch02-placement");
const EXPECTED: &[&str] = &["[[22, 28],\n [49, 64]]", "ok: every answer is within 1e-4"];

fn main() -> std::process::ExitCode {
    let mut suite = chapter_suite(PROGRAM, EXPECTED);
    suite.test("runs_on_the_cpu_alone", || {
        expect_text(&run_program(PROGRAM, &["--device", "/cpu:0", "--size", "301"])?.1, EXPECTED)
    });
    suite.test("stops_quietly_on_the_cpu_alone", || {
        testing::expect_a_quiet_stop(PROGRAM, &["--device", "cpu"])
    });
    suite.test("both_references_give_a_sum_worked_by_hand", || {
        // R·Rᵀ is [[5, 11], [11, 25]].
        let r = ndarray::array![[1.0, 2.0], [3.0, 4.0]];
        assert_eq!((exact_gram_sum(r.view()), gram_sum_on_cpu(r.view())), (52.0, 52.0));
        Ok(())
    });
    suite.run()
}
