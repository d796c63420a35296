mod files;
mod published;

const EXPECTED: &[&str] = &[
    "node    Y = MatMul(X, W)",
    "ok: it matches ndarray's product",
    "ok: all 362 guesses are the same",
    "has a cycle",
];
const PROGRAM: &str = env!("CARGO_BIN_EXE_ch11-inference");

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch11_inference::experiments::ALL);
    files::add(&mut suite);
    published::add(&mut suite);
    suite.run()
}
