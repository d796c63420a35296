const EXPECTED: &[&str] = &[
    "ok: all 1,500 values match",
    "threads 90 to 255",
    "The device still works:\nok",
    "hello from thread 2 of block 1",
];

fn main() -> std::process::ExitCode {
    testing::chapter_suite(env!("CARGO_BIN_EXE_ch03-kernels"), EXPECTED).run()
}
