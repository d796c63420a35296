const PROGRAM: &str = env!("CARGO_BIN_EXE_ch17-attention");
const EXPECTED: &[&str] = &[
    "two passes     0.032   0.237   0.087   0.644",
    "it             0.017   0.948   0.017   0.017",
    "the            0.000   0.000   0.000\n",
    "held in registers",
    "== Hopper's kernel ==",
];

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(PROGRAM, EXPECTED);
    suite.experiments(&ch17_attention::EXPERIMENTS);
    suite.run()
}
