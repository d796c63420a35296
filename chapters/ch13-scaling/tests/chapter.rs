mod ranks;

const EXPECTED: &[&str] = &[
    "neither waits for the other",
    "336,776 flights make 16 group(s)",
    "the table is too large",
    "ok: every group matches the CPU's",
];
const PROGRAM: &str = env!("CARGO_BIN_EXE_ch13-scaling");

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch13_scaling::experiments::ALL);
    ranks::add(&mut suite);
    suite.run()
}
