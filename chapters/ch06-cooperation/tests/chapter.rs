const EXPECTED: &[&str] = &[
    "after adding from  1 along: 528",
    "in f32, in a row  16,777,216",
    "kept:    [9.0, 7.5, 8.0, 6.5]",
    "000 001 010 011 100 101 110 111",
    "error[race]",
    "error[out-of-bounds]",
];

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(env!("CARGO_BIN_EXE_ch06-cooperation"), EXPECTED);
    suite.experiments(&ch06_cooperation::EXPERIMENTS);
    suite.run()
}
