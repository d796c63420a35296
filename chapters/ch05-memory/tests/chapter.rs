const EXPECTED: &[&str] = &[
    "commuting        10      20       800,000",
    "block 1: [64, 65, 66, 67, … 126, 127] became [127, 126, 125, 124, … 65, 64]",
    "error[race]",
    "naive              4.0             32.0",
];

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(env!("CARGO_BIN_EXE_ch05-memory"), EXPECTED);
    suite.experiments(&ch05_memory::EXPERIMENTS);
    suite.run()
}
