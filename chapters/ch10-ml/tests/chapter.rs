mod files;

const EXPECTED: &[&str] = &[
    "1,797 examples of 64 features, in 10 classes",
    "match the CPU's",
    "ok: they agree",
    "saved the curve",
];
const PROGRAM: &str = env!("CARGO_BIN_EXE_ch10-ml");

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch10_ml::experiments::ALL);
    files::add(&mut suite);
    suite.run()
}
