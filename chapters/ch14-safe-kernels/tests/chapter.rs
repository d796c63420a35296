mod ordering;
mod shapes;

const EXPECTED: &[&str] = &[
    "became [2.0, 4.0, 6.0, 8.0, … 1998.0, 2000.0]",
    "`output` wants a thread for each of its 1000 elements, and was given 768",
    "`output` wants a launch along x only, and was given 4 block(s) of 256×2 threads",
    "the kernel wants `b.len() == sums.len()`, and was given 999 and 1000",
    "the kernel reads `input`, so it wants a buffer that is filled",
    "add up to [9.0, 22.0, 21.0]",
    "has s 6, e 4, l 4, h 2, a 1",
    "not every thread of the block reached this barrier",
    "safe product",
];

fn main() -> std::process::ExitCode {
    let mut suite = testing::chapter_suite(env!("CARGO_BIN_EXE_ch14-safe-kernels"), EXPECTED);
    suite.experiments(&ch14_safe_kernels::EXPERIMENTS);
    shapes::add(&mut suite);
    ordering::add(&mut suite);
    suite.run()
}
